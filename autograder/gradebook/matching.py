"""Says whose a piece of work is among the lines of a roster or gradebook, or that it is unclear."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from autograder.gradebook.directory import Directory, describe, id_key, name_words
from autograder.gradebook.sheet import ROSTER_ID, SHEET_FILE, split_list
from autograder.intake.handin import Person
from autograder.text import squash

# Strongest first. Where both sides have one of these and it differs, they are two people.
OWN_IDS = ("canvas", "moodle", "sid", "username", "email", "github")
# A download's number of this kind is a person's or a group's, and does not say which.
PERSON_OR_GROUP = "moodle"
ANONYMOUS = ("participant", "anon")  # what a download has in place of a name
NOBODY = "none"
WHOSE = f"In {SHEET_FILE}, give its {ROSTER_ID!r}, or {NOBODY!r} to leave it out."


@dataclass
class Matches:
    lines: dict[str, list[int]] = field(default_factory=dict)  # several for shared work
    groups: set[str] = field(default_factory=set)  # work that was handed in under a group's name
    problems: dict[str, str] = field(default_factory=dict)  # work that has no lines, and why
    doubts: dict[str, str] = field(default_factory=dict)  # work that may have more lines
    claimed: set[int] = field(default_factory=set)  # lines for which there may be work


class _Unclear(Exception):
    def __init__(self, why: str, lines: set[int]) -> None:
        super().__init__(why)
        self.lines = lines


def match(
    students: Mapping[str, Person], lines: Sequence[Person], chosen: Mapping[str, str]
) -> Matches:
    """`chosen` holds the roster ids that staff gave, which come before all else."""
    directory, matches = Directory(lines), Matches()
    students = {s: p for s, p in students.items() if id_key(chosen.get(s, "")) != NOBODY}
    prefix = _repository_prefix(list(students), directory)
    claims: dict[int, list[str]] = defaultdict(list)
    for student, person in students.items():
        try:
            if student in chosen:
                found = _chosen(directory, student, person, split_list(chosen[student]))
            elif members := _members(directory, student, person):
                found = members
                matches.groups.add(student)
            else:
                found = [_one(directory, _candidates(directory, student, person, prefix))]
            matches.lines[student] = found
        except _Unclear as unclear:
            matches.problems[student], found = str(unclear), sorted(unclear.lines)
        for line in found:
            claims[line].append(student)
    matches.claimed = set(claims)
    for student, found in list(matches.lines.items()):
        if disputed := [line for line in found if len(claims[line]) > 1]:
            rivals = [other for other in claims[disputed[0]][:6] if other != student]
            who = describe(lines[disputed[0]])
            matches.problems[student] = f"It matches {who}, but so does {', '.join(rivals)}."
            del matches.lines[student]
        elif _under_another_name(student, students[student], [lines[line] for line in found]):
            if student not in chosen and student not in matches.groups:
                matches.doubts[student] = (
                    f"It counts for {describe(lines[found[0]])} alone, but the download gives it "
                    "another name. If that is a group's, grade with a roster that has a column "
                    f"'Group', or list its members under {ROSTER_ID!r} in {SHEET_FILE}."
                )
            matches.groups.add(student)
    return matches


def _one(directory: Directory, found: set[int], who: str = "this work") -> int:
    if not found:
        raise _Unclear(f"Nobody matches {who}.", found)
    if len(found) > 1:
        either = " or ".join(describe(directory.people[line]) for line in sorted(found)[:6])
        raise _Unclear(f"It may be the work of {either}.", found)
    return min(found)


def _chosen(directory: Directory, student: str, person: Person, labels: list[str]) -> list[int]:
    lines = []
    for label in labels or [""]:
        found = directory.known_as(label)
        if not found and Directory([person]).known_as(label):
            # The roster knew this id, and gave them others that a gradebook may know.
            found = _candidates(directory, student, person, "")
        lines.append(_one(directory, found, f"the roster id {label!r}"))
    return list(dict.fromkeys(lines))


def _label(student: str, person: Person) -> str:
    """What the download calls the work. Canvas's name for it is only in the student's id."""
    if number := person.ids.get("canvas"):
        return student.removesuffix(f"_{number}") if student.endswith(f"_{number}") else ""
    return person.name if PERSON_OR_GROUP in person.ids else ""


def _members(directory: Directory, student: str, person: Person) -> list[int]:
    """Of the group that the work is named after, if there is one."""
    if "group" in person.ids:  # a roster has already said that this is one member
        return []
    plain = not (person.name or person.ids or directory.known_as(student))
    label = _label(student, person) or (student if plain or "canvas" in person.ids else "")
    groups = directory.groups_called(label)
    if groups and (uploader := directory.with_id("canvas", person.ids.get("canvas", ""))):
        groups = [members for members in groups if uploader <= members]
        if not groups:
            raise _Unclear("It has a group's name, but came from outside that group.", uploader)
    if len(groups) > 1:
        raise _Unclear("Several groups have nearly this name.", set().union(*groups))
    return sorted(groups[0]) if groups else []


def _under_another_name(student: str, person: Person, owners: list[Person]) -> bool:
    label = squash(_label(student, person))
    if not label or label in ANONYMOUS or not all(owner.name for owner in owners):
        return False
    words = [word for owner in owners for word in name_words(owner.name) if len(word) > 1]
    same = any(_same_letters(label, owner.name) for owner in owners)
    return not same and not any(word in label for word in words)


def may_be_one_person(name: str, other: str) -> bool:
    """Whether two names have enough in common to bear out a number that both have."""
    words, others = set(name_words(name)), set(name_words(other))
    unnamed = not words or not others or not {squash(name), squash(other)}.isdisjoint(ANONYMOUS)
    return unnamed or bool(words & others) or _same_letters(name, other)


def _same_letters(name: str, other: str) -> bool:
    """For a name in any order, with or without its spaces."""
    return sorted(squash(name)) == sorted(squash(other))


def _is_own_number(directory: Directory, person: Person, listed: Person) -> bool:
    """Group 312 is not participant 312. Where there are groups, the whole name has to agree."""
    if not (directory.has_groups and person.name):
        return may_be_one_person(person.name, listed.name)
    theirs = set(name_words(listed.name))
    within = bool(theirs) and theirs <= set(name_words(person.name))
    return within or _same_letters(person.name, listed.name)


def _candidates(directory: Directory, student: str, person: Person, prefix: str) -> set[int]:
    def possible(found: set[int], kinds: Sequence[str]) -> set[int]:
        return {line for line in found if not _differ(person, directory.people[line], kinds)}

    for strength, kind in enumerate(OWN_IDS):
        same = directory.with_id(kind, person.ids.get(kind, ""))
        if kind == PERSON_OR_GROUP:
            same = {n for n in same if _is_own_number(directory, person, directory.people[n])}
        if found := possible(same, OWN_IDS[:strength]):
            return found
    for kind in ("username", "email", "sid", "other"):  # systems file these under other headings
        for heading in ("username", "email", "other", "mailbox"):
            if found := possible(directory.with_id(heading, person.ids.get(kind, "")), OWN_IDS):
                return found
    if found := possible(directory.with_id("other", person.ids.get("canvas", "")), OWN_IDS):
        return found
    if person.name or person.ids:
        return possible(directory.named(person.name), OWN_IDS)
    if found := directory.known_as(student):
        return found
    if prefix and student.startswith(prefix):
        # A second repository of hw1-mei is hw1-mei-1, which may as well be that of the user mei-1.
        login = student.removeprefix(prefix)
        found = directory.known_as(login) | directory.known_as(re.sub(r"-\d+$", "", login))
    return found or directory.mentioned_in(student)


def _differ(one: Person, other: Person, kinds: Sequence[str]) -> bool:
    shared = (kind for kind in kinds if kind in one.ids and kind in other.ids)
    return any(id_key(one.ids[kind]) != id_key(other.ids[kind]) for kind in shared)


def _repository_prefix(students: list[str], directory: Directory) -> str:
    """What most folders' names have before a login, such as "hw1-"."""
    counts = Counter(s[: end.end()] for s in students for end in re.finditer("[-_]", s))
    shared = [prefix for prefix, count in counts.items() if count > max(1, len(students) / 2)]

    def matched(prefix: str) -> int:
        return sum(bool(directory.known_as(s.removeprefix(prefix))) for s in students)

    # What follows "team-" is a group's number, even if a student has the same one.
    shared = [prefix for prefix in shared if not re.search("(?i)(group|team|pair)[-_]$", prefix)]
    return max(shared, key=matched, default="")

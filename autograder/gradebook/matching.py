"""Says which line of a roster or gradebook a submission belongs to, or that it is not clear."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from autograder.gradebook.sheet import ROSTER_ID, SHEET_FILE
from autograder.intake.handin import Person
from autograder.text import squash, tidy

# Strongest first. Where both sides have one of these and it differs, they are two people.
OWN_IDS = ("canvas", "moodle", "sid", "username", "email", "github")
NOBODY = "none"
WHOSE = f"In {SHEET_FILE}, give its {ROSTER_ID!r}, or {NOBODY!r} to leave it out."


def id_key(value: str) -> str:
    """Equal for ids that differ only as a spreadsheet may have changed them."""
    value = tidy(value).casefold().removeprefix("#")
    return re.sub(r"^0*(\d+)(\.0+)?$", r"\1", value)


def name_key(name: str) -> str:
    """Equal for "Okafor, Amara", "amara_okafor" and "Amara Okafor"."""
    return " ".join(sorted(filter(None, map(squash, re.split(r"[\s,._-]+", name)))))


class Directory:
    """Finds people, by their position, from an id or a name."""

    def __init__(self, people: Sequence[Person]) -> None:
        self.people = people
        self._index: dict[tuple[str, str], set[int]] = defaultdict(set)
        for position, person in enumerate(people):
            self._index["name", name_key(person.name)].add(position)
            for kind, value in person.ids.items():
                if kind == "group":
                    self._index[kind, squash(value)].add(position)
                    continue
                self._index[kind, id_key(value)].add(position)
                self._index["any", id_key(value)].add(position)
                if kind == "email":
                    self._index["mailbox", id_key(value.partition("@")[0])].add(position)

    def with_id(self, kind: str, value: str) -> set[int]:
        return self._index.get((kind, id_key(value)), set()) if value else set()

    def named(self, name: str) -> set[int]:
        return self._index.get(("name", name_key(name)), set()) if name_key(name) else set()

    def in_group(self, name: str) -> set[int]:
        return self._index.get(("group", squash(name)), set()) if squash(name) else set()

    def known_as(self, label: str) -> set[int]:
        """Whoever goes by `label`, which may be any id of theirs or their name."""
        return self.with_id("any", label) or self.with_id("mailbox", label) or self.named(label)


@dataclass
class Matches:
    lines: dict[str, list[int]] = field(default_factory=dict)  # several only for a group's work
    problems: dict[str, str] = field(default_factory=dict)
    claimed: set[int] = field(default_factory=set)  # lines for which there may be work


def match(
    students: Mapping[str, Person], lines: Sequence[Person], chosen: Mapping[str, str]
) -> Matches:
    """`chosen` holds the roster ids that staff gave, which come before all else."""
    directory, matches = Directory(lines), Matches()
    students = {s: p for s, p in students.items() if id_key(chosen.get(s, "")) != NOBODY}
    prefix = _repository_prefix(list(students), directory)
    claims: dict[int, list[str]] = defaultdict(list)
    candidates, groups = {}, set()
    for student, person in students.items():
        if student in chosen:
            found = directory.known_as(chosen[student])
            if not found and Directory([person]).known_as(chosen[student]):
                # The roster knew this id, and gave them others that a gradebook may know.
                found = _candidates(directory, student, person, prefix)
        elif "moodle" in person.ids and (found := directory.in_group(person.name)):
            groups.add(student)  # its number is the group's, which a participant may have too
        else:
            found = _candidates(directory, student, person, prefix)
        candidates[student] = sorted(found)
        for line in found:
            claims[line].append(student)
    matches.claimed = set(claims)
    for student, positions in candidates.items():
        rivals = sorted({other for line in positions for other in claims[line]} - {student})
        if not positions:
            who = f"the roster id {chosen[student]!r}" if student in chosen else "this work"
            matches.problems[student] = f"Nobody matches {who}."
        elif len(positions) > 1 and student not in groups:
            either = " or ".join(describe(lines[line]) for line in positions)
            matches.problems[student] = f"It may be the work of {either}."
        elif rivals:
            matches.problems[student] = (
                f"It matches {describe(lines[positions[0]])}, but so does {', '.join(rivals)}."
            )
        else:
            matches.lines[student] = positions
    return matches


def describe(person: Person) -> str:
    label = best_id(person)
    return f"{person.name} ({label})" if person.name and label else person.name or label


def best_id(person: Person) -> str:
    kinds = ("username", "email", "sid", "github", "canvas", "moodle", "other")
    return next((person.ids[kind] for kind in kinds if kind in person.ids), "")


def _candidates(directory: Directory, student: str, person: Person, prefix: str) -> set[int]:
    def possible(found: set[int], kinds: Sequence[str]) -> set[int]:
        return {line for line in found if not _differ(person, directory.people[line], kinds)}

    for strength, kind in enumerate(OWN_IDS):
        same = directory.with_id(kind, person.ids.get(kind, ""))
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
    if not (prefix and student.startswith(prefix)):
        return set()
    # A second repository of hw1-mei is hw1-mei-1, which may as well be that of the user mei-1.
    login = student.removeprefix(prefix)
    return directory.known_as(login) | directory.known_as(re.sub(r"-\d+$", "", login))


def _differ(one: Person, other: Person, kinds: Sequence[str]) -> bool:
    shared = (kind for kind in kinds if kind in one.ids and kind in other.ids)
    return any(id_key(one.ids[kind]) != id_key(other.ids[kind]) for kind in shared)


def _repository_prefix(students: list[str], directory: Directory) -> str:
    """What most folders' names have before a login, such as "hw1-"."""
    counts = Counter(s[: end.end()] for s in students for end in re.finditer("[-_]", s))
    shared = [prefix for prefix, count in counts.items() if count > max(1, len(students) / 2)]

    def matched(prefix: str) -> int:
        return sum(bool(directory.known_as(s.removeprefix(prefix))) for s in students)

    return max(shared, key=matched, default="")

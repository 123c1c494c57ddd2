"""Finds the people of a roster or gradebook by an id, a name or a group."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from autograder.intake.handin import Person
from autograder.text import squash, tidy

# Chinese, Japanese and Korean names stand right beside an id, with no space between them.
_WORD = re.compile(r"[\u2e80-\ud7ff]+|[^\W_\u2e80-\ud7ff]+")
_NUMBERED_GROUP = re.compile(r"(group|team|pair|组)[\W_]*\d+")
MOST_WORDS = 8  # in one id or name
SHORTEST_NUMBER = 3  # anything shorter in a file's name counts copies or homeworks


def id_key(value: str) -> str:
    """Equal for ids that differ only as a spreadsheet may have changed them."""
    value = tidy(value).casefold().removeprefix("#")
    return re.sub(r"^0*(\d+)(\.0+)?$", r"\1", value)


def name_words(name: str) -> list[str]:
    return list(filter(None, map(squash, re.split(r"[\s,._-]+", name))))


def name_key(name: str) -> str:
    """Equal for "Okafor, Amara", "amara_okafor" and "Amara Okafor"."""
    return " ".join(sorted(name_words(name)))


def best_id(person: Person) -> str:
    kinds = ("username", "email", "sid", "github", "canvas", "moodle", "other")
    return next((person.ids[kind] for kind in kinds if kind in person.ids), "")


def describe(person: Person) -> str:
    label = best_id(person)
    return f"{person.name} ({label})" if person.name and label else person.name or label


class Directory:
    """Every answer is a set of positions in `people`."""

    def __init__(self, people: Sequence[Person]) -> None:
        self.people = people
        self._index: dict[tuple[str, str], set[int]] = defaultdict(set)
        self._groups: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
        for position, person in enumerate(people):
            for key in _keys(person):
                self._index[key].add(position)
            if group := person.ids.get("group"):
                self._groups[squash(group)][group].add(position)

    @property
    def has_groups(self) -> bool:
        return bool(self._groups)

    def with_id(self, kind: str, value: str) -> set[int]:
        return self._index.get((kind, id_key(value)), set()) if value else set()

    def named(self, name: str) -> set[int]:
        return self._index.get(("name", name_key(name)), set()) if name_key(name) else set()

    def groups_called(self, name: str) -> list[set[int]]:
        """An LMS drops punctuation from a name, so "team11" may be "Team 1.1" or "Team 11"."""
        alike = self._groups.get(squash(name), {}) if squash(name) else {}
        return list(alike.values())

    def known_as(self, label: str) -> set[int]:
        """Whoever goes by `label`, which may be any id of theirs or their name."""
        return self.with_id("any", label) or self.with_id("mailbox", label) or self.named(label)

    def mentioned_in(self, file_name: str) -> set[int]:
        """Whoever has an id in a name such as `OdoBrandt-2026010205`.

        Someone else's full name beside the id counts as a second person, since the id may be
        mistyped.
        """
        parts = set(_parts(_NUMBERED_GROUP.sub(" ", tidy(file_name).casefold())))
        ids = (part for part in parts if not part.isdigit() or len(part) >= SHORTEST_NUMBER)
        found = {line for part in ids for line in self.with_id("lasting", part)}
        named = {line for part in parts for line in self._index.get(("joined", squash(part)), ())}
        return found | named if found and found.isdisjoint(named) else found


def _keys(person: Person) -> Iterator[tuple[str, str]]:
    words = name_words(person.name)
    if words:
        yield "name", name_key(person.name)
        yield "joined", "".join(words)
        yield "joined", "".join(words[1:] + words[:1])  # with the surname at the other end
        yield "joined", "".join(words[-1:] + words[:-1])
    for kind, value in person.ids.items():
        if kind != "group":
            yield from ((kind, id_key(value)), ("any", id_key(value)))
        if kind not in ("group", "moodle"):  # no student knows their participant number
            yield "lasting", id_key(value)
        if kind == "email":
            yield "mailbox", id_key(value.partition("@")[0])


def _parts(name: str) -> Iterator[str]:
    """Each run of whole words, and each long number even if it is joined to a word."""
    words = list(_WORD.finditer(name))
    for at, first in enumerate(words):
        for last in words[at : at + MOST_WORDS]:
            part = name[first.start() : last.end()]
            # Neither odo nor odo@x.edu is named by ann.odo@x.edu.
            if not re.match(r"[\w.]*@", name[last.end() :]) and not (
                "@" in part and name[: first.start()].endswith(".")
            ):
                yield part
    yield from re.findall(r"\d{5,}", name)

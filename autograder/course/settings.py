"""The settings files of a course. A wrong setting is refused with its name and its file."""

import sys
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec

from autograder.errors import UserError

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

Settings = TypeVar("Settings")
Seconds = Annotated[float, msgspec.Meta(ge=0.1, le=600)]
Allowance = Annotated[float, msgspec.Meta(ge=0, lt=1)]


class StrictSettings(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    pass


class CourseSettings(StrictSettings, frozen=True):
    seed: Annotated[int, msgspec.Meta(ge=0)]


class ToleranceSettings(StrictSettings, frozen=True):
    relative: Allowance = 1e-6
    absolute: Allowance = 1e-9


class Limits(StrictSettings, frozen=True):
    seconds: Seconds = 1.0
    memory_mb: Annotated[int, msgspec.Meta(ge=64, le=65536)] = 512


class QuestionSettings(StrictSettings, frozen=True):
    points: Annotated[float, msgspec.Meta(ge=0, le=1e6)]
    enabled: bool = True
    seconds: Seconds | None = None
    tolerance: ToleranceSettings | None = None
    may_call: tuple[str, ...] = ()  # counts as called by the reference, for follow-through
    may_change_arguments: bool = False


class AssignmentSettings(StrictSettings, frozen=True):
    title: str
    questions: dict[str, Any]  # converted one by one, so that an error can name the question
    tolerance: ToleranceSettings = ToleranceSettings()
    limits: Limits = Limits()


def read_settings(path: Path, kind: type[Settings]) -> Settings:
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UserError(f"{path} cannot be read as UTF-8 TOML: {error}") from error
    return convert_settings(table, kind, str(path))


def convert_settings(table: Any, kind: type[Settings], where: str) -> Settings:
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        problem = str(error).replace("`$.", "`").replace("Object", "The table")
        raise UserError(f"{where}: {problem.replace('field', 'setting')}") from error

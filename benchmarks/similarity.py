"""Measures `autograder similar`, beside copydetect and Dolos. See docs/similarity.md."""

import itertools
import os
import random
import shutil
import subprocess
import tempfile
import time
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

import click
import msgspec

from autograder.course import Assignment, bundled_course
from autograder.course.stubs import make_stubs
from autograder.files import write_atomically, write_sources
from autograder.gradebook.register import load_register, save_register
from autograder.grading.results import load_result, notebook_folder, result_path, save_result
from autograder.release.lab_notebook import NO_ANSWER, NOTEBOOK, lab_cells, notebook
from autograder.reports.similarity.pairs import find_pairs
from autograder.reports.similarity.report import SIMILAR_TABLE, compare_class
from autograder.reports.similarity.scoring import RarityIndex
from autograder.reports.similarity.works import REFERENCE, ComparedWork, WorkReader
from benchmarks import similarity_peers as peers
from benchmarks.disguises import Files, disguised
from benchmarks.planted import (
    EVERY_STEP,
    Authors,
    PlantedClass,
    as_files,
    bundled_authors,
    honest_class,
    planted_class,
)
from benchmarks.speed import AUTOGRADER, LINEAR, QUIET, autograder

FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)
ANY_STRENGTH = 1e-6


@click.group()
@click.option("--keep", type=FOLDER, help="Work here, so that another run need not grade again.")
@click.pass_context
def main(context: click.Context, keep: Path | None) -> None:
    context.obj = keep or Path(context.with_resource(tempfile.TemporaryDirectory()))


def graded(root: Path, assignment: Assignment, students: dict[str, Files]) -> Path:
    for name, files in students.items():
        write_sources(root / "class" / name, {file: text.encode() for file, text in files.items()})
    autograder("grade", assignment.name, root / "class", "--out", root / "out")
    return root / "out"


def authors_of(assignment: Assignment, folders: tuple[Path, ...]) -> Authors:
    """The bundled ones, and one more for each folder of modules."""
    return {
        f"author-{number}": [{path.name: path.read_text("utf-8") for path in folder.glob("*.py")}]
        for number, folder in enumerate(folders)
    } | bundled_authors(assignment)


def found_before_false(planted: PlantedClass, scores: peers.Scores, least: float = 0) -> list[str]:
    """The kind of each copy that is paired with its own family above every unrelated pair."""
    bar = max((s for pair, s in scores.items() if not planted.related(*pair)), default=0)
    found = {name for pair, s in scores.items() if s > bar and s >= least for name in pair}
    return [kind for name, kind in planted.kind.items() if name in found]


@main.command()
@click.argument("name")
@click.argument("solutions", nargs=-1, type=FOLDER)
@click.option("--classes", default=5)
@click.option("--dolos", type=FOLDER, help="A folder with @dodona/dolos-lib. Else no peer runs.")
@click.pass_obj
def copies(
    root: Path, name: str, solutions: tuple[Path, ...], classes: int, dolos: Path | None
) -> None:
    """Copies found before the first false pair. SOLUTIONS join the bundled ones."""
    assignment = bundled_course().assignment(name)
    authors = authors_of(assignment, solutions)
    found: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    planted_kinds, listed, false = Counter[str](), Counter[str](), []
    for seed in range(classes):
        planted = planted_class(assignment, authors, random.Random(seed))
        folder = root / f"{name}-{len(authors)}-{seed}"
        pairs = compare_class(
            graded(folder, assignment, planted.students), least=ANY_STRENGTH
        ).pairs
        ours = {(pair.first.id, pair.second.id): pair.strength for pair in pairs}
        rankings = {"ours": {"ranked": ours}}
        if dolos:
            works = planted.students | {REFERENCE: as_files(assignment.reference_sources())}
            peers.write_joined(folder, works, make_stubs(assignment))
            rankings["copydetect"] = peers.copydetect_scores(folder)
            rankings["Dolos"] = peers.dolos_scores(folder, dolos)
        for tool, settings in rankings.items():
            for setting, scores in settings.items():
                found[tool][setting].update(found_before_false(planted, scores))
        planted_kinds.update(planted.kind.values())
        listed.update(
            found_before_false(planted, {p: s for p, s in ours.items() if planted.related(*p)}, 1)
        )
        false += [strength for pair, strength in ours.items() if not planted.related(*pair)]
    columns = {"planted": planted_kinds, "ours, listed at strength 1": listed}
    for tool, counts in found.items():
        for setting in next(iter(counts)), max(counts, key=lambda s: counts[s].total()):
            columns[f"{tool}, {setting}"] = counts[setting]
    print(f"{len(authors)} authors, {classes} classes. Columns: {', '.join(planted_kinds)}")
    for title, column in columns.items():
        print(f"{title:46} {column.total():3} =", *(f"{column[k]:2}" for k in planted_kinds))
    print(false_pairs(false))


def false_pairs(strengths: list[float]) -> str:
    listed = sum(strength >= 1 for strength in strengths)
    return f"{listed} false pairs listed; the strongest has {max(strengths, default=0):.2f}"


@main.command()
@click.argument("name")
@click.argument("solutions", nargs=-1, type=FOLDER)
@click.pass_obj
def honest(root: Path, name: str, solutions: tuple[Path, ...]) -> None:
    """Pairs listed where nobody copied: in the whole class, and in 50 parts of each size."""
    assignment, rng = bundled_course().assignment(name), random.Random(0)
    students = honest_class(authors_of(assignment, solutions), rng)
    works = compare_class(graded(root / f"{name}-{len(students)}", assignment, students)).students
    reader = WorkReader(assignment)
    reference, given = reader.reference(), list(reader.given())
    for size, draws in (len(works), 1), (20, 50), (10, 50), (5, 50), (2, 50):
        parts = (RarityIndex([*rng.sample(works, size), reference], given) for _ in range(draws))
        found = [p.strength for part in parts for p in find_pairs(part, size, ANY_STRENGTH)]
        print(f"{draws:2} of {size:2}: {false_pairs(found)}")


@main.command()
@click.argument("data_zip", type=click.Path(exists=True, dir_okay=False))
def nus(data_zip: str) -> None:
    """Pairs listed among the programs of Refactory's tasks 1 to 3, by their code alone."""
    reader = WorkReader(bundled_course().assignment(LINEAR))  # for its reading of any Python
    with zipfile.ZipFile(data_zip) as archive:
        for task in 1, 2, 3:
            works = []
            for kind in "correct", "wrong", "reference":
                for path in sorted(
                    zipfile.Path(archive, f"data/question_{task}/code/{kind}/").iterdir(), key=str
                ):
                    works.append(ComparedWork(path.name, path.name, path.name))
                    reader.add_code(works[-1], {"task.py": path.read_text(encoding="utf-8")})
            programs = len(works) - 1
            pairs = find_pairs(RarityIndex(works, []), programs)
            involved = {work for pair in pairs for work in (pair.first, pair.second)}
            print(
                f"Task {task}: {programs} programs, {programs * (programs - 1) // 2} pairs; "
                f"{len(pairs)} listed, in {len({pair.group for pair in pairs})} groups "
                f"of {len(involved)} programs"
            )


@main.command()
@click.option("--size", default=3000)
@click.pass_obj
def scale(root: Path, size: int) -> None:
    """Time and memory of the whole command, on large classes made from one graded class."""
    assignment, rng = bundled_course().assignment(LINEAR), random.Random(0)
    students = honest_class(bundled_authors(assignment), rng)
    small = graded(root / f"{LINEAR}-{len(students)}", assignment, students)
    styles = [versions[0] for versions in bundled_authors(assignment).values()]
    fixed = [question.partition(".")[2] for question in assignment.questions]
    pool = [disguised(style, EVERY_STEP, fixed, rng) for style in styles for _ in range(4)]
    function = "def f(x):\n    return x * {0} + len(x) / {0} - abs(x[{0}]) ** {0}\n"
    huge = {
        file: "".join(function.format(rng.randrange(10**6)) for _ in range(8000)) + "(" * 500
        for file in make_stubs(assignment)
    }
    classes: dict[str, Callable[[], Files]] = {
        "each module from a random author": lambda: {
            f: rng.choice(pool)[f] for f in make_stubs(assignment)
        },
        "rings of about 100": lambda: rng.choice(pool),
        "all the same": lambda: pool[0],
        "one in 100 is huge": lambda: rng.choice(pool) if rng.random() > 0.01 else huge,
    }
    for title, draw in classes.items():
        out = root / "large"
        enlarge(small, out, assignment, [draw() for _ in range(size)], rng)
        started = time.perf_counter()
        with subprocess.Popen([AUTOGRADER, "similar", out], **QUIET) as run:
            _, status, usage = os.wait4(run.pid, 0)
        assert status == 0
        print(
            f"{title}: {time.perf_counter() - started:.1f} s, "
            f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU, {usage.ru_maxrss / 2**10:.0f} MB; "
            f"{len((out / SIMILAR_TABLE).read_bytes().splitlines()) - 1} pairs"
        )
        shutil.rmtree(out)


def enlarge(
    small: Path, out: Path, assignment: Assignment, works: list[Files], rng: random.Random
) -> None:
    """An output folder with these sources, the results of `small` in turn, and random answers."""
    register = load_register(small)
    words = (assignment.public / "handout.md").read_text("utf-8").split()
    models, register.entries = itertools.cycle(register.entries), []
    cells = lab_cells(assignment)
    for number, (files, model) in enumerate(zip(works, models, strict=False)):
        result = load_result(result_path(small, model.handin.student))
        result.student, result.sources = f"s{number:04}", files
        save_result(out, result, "")
        handin = msgspec.structs.replace(model.handin, student=result.student)
        register.entries.append(msgspec.structs.replace(model, handin=handin))
        answered = [
            cell | {"source": " ".join(rng.choices(words, k=60))}
            if cell["source"] == NO_ANSWER
            else cell
            for cell in cells
        ]
        write_atomically(
            notebook_folder(out, result.student) / NOTEBOOK, msgspec.json.encode(notebook(answered))
        )
    save_register(out, register)


if __name__ == "__main__":
    main()

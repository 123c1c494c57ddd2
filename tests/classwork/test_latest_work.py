"""Nothing handed in is lost, and time only moves forward. All students are made up."""

import json
import random
import shutil
from datetime import datetime

import pytest
from made_up import (
    ASSIGNMENT,
    RIGHT,
    SCORES_94,
    SCORES_96,
    SCORES_98,
    SUBMITTED,
    from_canvas,
    from_moodle,
    inside,
    october,
    uploaded,
    worksheet,
    zipped,
)

from autograder.cli import grading_run
from autograder.gradebook import plan
from autograder.intake import notebooks

STUBS = {name: (ASSIGNMENT.public / name).read_bytes() for name in RIGHT}
DUE = "2026-10-02 23:59"


def download(layout, name, day, files):
    """One student's attempt of that day in October, and their id in the output folder."""
    number = 70000 + sum(name.encode())
    if layout == "Canvas":
        who = f"{name}{'_LATE' * (day > 2)}_{number}"
        return from_canvas(who, 9900000 + 100 * day, files), f"{name}_{number}"
    if layout == "Moodle":
        return from_moodle(f"{name}_{number}", files), f"{name}_{number}"
    if layout == "Blackboard":
        prefix = f"HW_{name}_attempt_2026-10-{day:02}-21-14-00"
        return inside(f"{prefix}_", files) | {f"{prefix}.txt": f"Name: X ({name})"}, name
    if layout == "Brightspace":
        stamp = f"{number}-88 - {name} - Oct {day}, 2026 914 PM - "
        return inside(stamp, files), f"{name}_{number}"
    if layout == "nbgrader":
        files = files | {"timestamp.txt": f"2026-10-{day:02} 21:14:00.000000 UTC"}
        return inside(f"submitted/{name}/{ASSIGNMENT.name}/", files), name
    return inside(f"{name}/", files), name


def times(layout, days, **cells):
    rows = [(70000 + sum(n.encode()), n, {SUBMITTED: october(d)} | cells) for n, d in days.items()]
    return worksheet(*rows) if layout == "Moodle" else None


def hand_in(term, layout, day, files, *options, name="bo", **arguments):
    """Grade a download of that day, in which ann has not changed her work since day 1."""
    theirs, student = download(layout, name, day, files)
    arguments.setdefault("roster", times(layout, {"ann": 1, name: day}))
    files = download(layout, "ann", 1, RIGHT)[0] | theirs
    term.grade(f"day-{day}.zip", files, *options, **arguments)
    return student


def time_of(term, student):
    (time,) = (s.person.submitted for s in term.book.students if s.id == student)
    return time and time.replace(tzinfo=None)


DATED = ["Canvas", "Moodle", "Blackboard", "Brightspace", "nbgrader"]


@pytest.mark.parametrize("layout", [*DATED, "folders"])
def test_an_older_download_changes_nothing_until_staff_ask(term, layout):
    hand_in(term, layout, 1, SCORES_94 | {"lab.ipynb": "first"})
    bo = hand_in(term, layout, 4, SCORES_98 | {"lab.ipynb": "second"})
    time = time_of(term, bo)
    hand_in(term, layout, 1, SCORES_94 | {"lab.ipynb": "first"})
    assert (term.finals[bo], time_of(term, bo)) == (98, time)
    assert term.notebooks(bo) == {"lab.ipynb": "second"}
    assert f"--roll-back {bo}" in term.told("passed-over")[bo]

    term.grade("day-1.zip", None, "--roll-back", bo)
    hand_in(term, layout, 4, SCORES_98 | {"lab.ipynb": "second"})
    assert (term.finals[bo], term.notebooks(bo)) == (94, {"lab.ipynb": "first"})
    assert time_of(term, bo) == (time and datetime(2026, 10, 1, 21, 14))
    assert "no work of that name" in term.grade("day-1.zip", None, "--roll-back", "b", status=1)


@pytest.mark.parametrize("layout", DATED)
@pytest.mark.parametrize("seed", range(6))
def test_any_order_ends_with_the_latest_work_its_time_and_every_notebook(term, layout, seed):
    rng, scores = random.Random(f"{layout}{seed}"), [(RIGHT, 100), (SCORES_98, 98), (SCORES_96, 96)]
    names, attempts, every_notebook = ["ann", "bo", "cy"], {}, set()

    def work(label):
        code, score = rng.choice(scores)
        notebook = {"lab.ipynb": label} if rng.random() < 0.6 else {}
        return code | notebook | {"notes.py": f"# {label}"}, score

    for name in names:
        for day in [1, *rng.sample([2, 3, 4], rng.randrange(4))]:
            attempts[name, day] = work(f"{name} on day {day}")
    days = [1, 2, 3, 4, *rng.choices([1, 2, 3, 4], k=3)]
    rng.shuffle(days)
    seen, counts, ids, mends = {name: set() for name in names}, {}, {}, []
    for step, day in enumerate(days):
        held = {n: max(d for m, d in attempts if m == n and d <= day) for n in names}
        files = {}
        for name, handed_in in held.items():
            theirs, ids[name] = download(layout, name, handed_in, attempts[name, handed_in][0])
            files |= theirs
            if handed_in > max(seen[name], default=0):
                counts[name] = attempts[name, handed_in]
            seen[name].add(handed_in)
        term.grade(f"day-{day}.zip", files, roster=times(layout, held))
        if rng.random() < 0.5:
            mended = {
                name: work(f"{name} mended {step}") for name in rng.sample(names, rng.randint(1, 2))
            }
            files = {f"{ids[n]}/{path}": c for n, (w, _) in mended.items() for path, c in w.items()}
            mends.append(f"mended-{step}.zip")
            term.grade(mends[-1], files)
            counts |= mended
            every_notebook |= {(ids[n], w.get("lab.ipynb")) for n, (w, _) in mended.items()}
        if mends and rng.random() < 0.3:
            term.grade(rng.choice(mends), None)
        assert term.finals == {ids[name]: score for name, (_, score) in counts.items()}

    every_notebook |= {(ids[name], w.get("lab.ipynb")) for (name, _), (w, _) in attempts.items()}
    kept = {(p.parent.name, p.read_text()) for p in (term.out / "staff").rglob("*.ipynb")}
    assert kept == {pair for pair in every_notebook if pair[1]}
    for student, name in zip(term.book.students, names, strict=True):
        last = max(seen[name])
        if layout == "Canvas":
            assert student.handin.marked_late == (last > 2)
        else:
            assert time_of(term, student.id) == datetime(2026, 10, last, 21, 14)
        shown = term.notebooks(student.id).get("lab.ipynb")
        assert shown == counts[name][0].get("lab.ipynb", shown)
        assert bool(shown) == any(owner == student.id for owner, _ in kept)


@pytest.mark.parametrize(
    "cells, score",
    [
        ({}, 70),
        ({"Status": f"Submitted for grading - Extension granted until: {october(6)}"}, 100),
        ({"Status": f"Submitted - 1 day late - Extension granted until: {october(4)} - X"}, 90),
        ({"Due date": october(5)}, 100),
        ({"Due date": october(1)}, 70),
        ({"Due date": "-"}, 70),
    ],
)
@pytest.mark.parametrize("known_when_grading", [True, False])
def test_moodles_own_deadlines_count(term, cells, score, known_when_grading):
    sheet = times("Moodle", {"ann": 1, "bo": 5}, **cells)
    bo = hand_in(term, "Moodle", 5, RIGHT, **({"roster": sheet} if known_when_grading else {}))
    term.charge_from(DUE)
    said = term.export("moodle", sheet)
    assert uploaded(term.out / "exports/moodle.csv", "Full name")["bo"] == str(score)
    assert ("deadline is earlier" in said) == (cells == {"Due date": october(1)})
    hand_in(term, "Moodle", 5, RIGHT)  # with a worksheet from before the extension
    assert term.finals[bo] == score
    term.decide(f"student,extension\n{bo},0")
    assert term.finals[bo] == 70


def test_an_extension_that_cannot_be_read_is_not_charged(term):
    sheet = times("Moodle", {"bo": 5}, Status="Extension granted until: 6 okt.")
    bo = hand_in(term, "Moodle", 5, RIGHT, roster=sheet)
    term.charge_from(DUE)
    assert term.finals[bo] == 100 and "deadline is unclear" in term.told("lms")[bo]


@pytest.mark.parametrize("first_day, meanwhile", [(1, 100), (3, 90)])
@pytest.mark.parametrize("given_again", [True, False])
def test_new_work_does_not_take_the_time_of_an_old_worksheet(
    term, first_day, meanwhile, given_again
):
    hand_in(term, "Moodle", first_day, SCORES_94)
    term.charge_from(DUE)
    old = times("Moodle", {"ann": 1, "bo": first_day})
    bo = hand_in(term, "Moodle", 5, RIGHT, roster=old if given_again else None)
    assert list(term.told("late")) == [bo] and "time is unknown" in term.told("late")[bo]
    assert (time_of(term, bo), term.finals[bo]) == (None, meanwhile)
    assert "as --roster (1)\n  bo" in term.export(
        "moodle", times("Moodle", {"ann": 1, "bo": 5}), status=1
    )
    hand_in(term, "Moodle", 5, RIGHT)
    assert (term.finals[bo], term.told("late")) == (70, {})


def test_a_worksheet_that_is_newer_than_the_download(term):
    bo, newer = hand_in(term, "Moodle", 1, SCORES_94), times("Moodle", {"ann": 1, "bo": 5})
    assert "handed in again since" in term.export("moodle", newer, status=1)
    assert uploaded(term.out / "exports/moodle.csv", "Full name") == {"ann": "100"}
    term.grade("day-1.zip", None, roster=newer)
    assert "its files are those of before" in term.told("late")[bo]
    hand_in(term, "Moodle", 5, RIGHT)
    assert (term.finals[bo], time_of(term, bo).day, term.told("late")) == (100, 5, {})


def test_changed_work_with_the_downloads_own_unchanged_time_is_flagged(term):
    hand_in(term, "Blackboard", 1, SCORES_94)
    bo = hand_in(term, "Blackboard", 1, RIGHT)
    assert term.finals[bo] == 100 and "its time is still 2026-10-01" in term.told("late")[bo]


@pytest.mark.parametrize("layout", DATED)
def test_a_student_may_go_back_to_their_earlier_files(term, layout):
    for day, files in (1, RIGHT), (2, SCORES_94), (3, RIGHT), (2, SCORES_94):
        bo = hand_in(term, layout, day, files)
    assert term.finals[bo] == 100


def test_staff_may_undo_an_edit_in_their_own_folder(term):
    for files in SCORES_94, RIGHT, SCORES_94:
        term.grade("class", inside("ann/", RIGHT) | inside("bo/", files))
    assert (term.finals["bo"], term.book.attention) == (94, [])


def test_mends_keep_their_ids_times_and_notebooks_and_outlast_a_new_suite(term, monkeypatch):
    bo = hand_in(
        term,
        "Brightspace",
        4,
        SCORES_94 | {"cost (1).py": "def predict(): 1", "lab.ipynb": "mine"},
        status=1,
    )
    ann = next(iter(term.finals))
    term.charge_from(DUE)
    term.grade("mended", inside(f"{ann}/", SCORES_96) | inside(f"{bo}/", RIGHT))
    monkeypatch.setattr(plan, "suite_hash", lambda assignment: "edited")
    assert "Graded 2" in term.grade("day-4.zip", None)
    assert (term.finals, term.notebooks(bo)) == ({ann: 96, bo: 80}, {"lab.ipynb": "mine"})
    assert term.book.students[1].handin.layout == "Brightspace"
    assert list(term.told("mended")) == [ann, bo]
    hand_in(term, "Brightspace", 5, SCORES_98)
    assert term.finals == {ann: 96, bo: 68}
    assert term.notebooks(bo) == {"lab.ipynb": "mine"}


@pytest.mark.parametrize(
    "name, inner",
    [("late.zip", "bo/"), ("tuesday.zip", "x/bo/hw1/"), ("bo.zip", "mine/"), ("bo", "mine/")],
)
def test_a_lone_folder_goes_to_the_student_who_is_named(term, name, inner):
    hand_in(term, "Blackboard", 1, SCORES_94)
    term.grade(name, inside(inner, SCORES_98))
    assert (term.finals, time_of(term, "bo").day) == ({"ann": 100, "bo": 98}, 1)


def test_a_late_zip_of_a_new_student_and_one_that_names_two(term):
    term.grade("late.zip", inside("bo/", RIGHT))
    term.grade("tuesday.zip", inside("cy/", RIGHT), roster="username\nbo\ncy")
    assert "different students" in term.grade("bo.zip", inside("cy/", SCORES_94), status=1)
    assert term.finals == {"bo": 100, "cy": 100}


def test_a_resubmission_of_one_file_is_pointed_out_and_can_be_joined(term):
    hand_in(term, "Canvas", 1, RIGHT | {"cost.py": STUBS["cost.py"], "lab.ipynb": "mine"})
    bo = hand_in(term, "Canvas", 2, {"cost-1.py": RIGHT["cost.py"]})
    said = term.grade("day-2.zip", None)
    assert term.finals[bo] == 16 and "lacks normal_eq.py" in said.partition("Worth a look")[2]
    term.decide(f"student,use files\n{bo},all attempts")
    assert "'use files' has changed" in term.export("csv")
    term.grade("day-2.zip", None)
    assert (term.finals[bo], term.notebooks(bo)) == (100, {"lab.ipynb": "mine"})


def test_a_resubmission_is_suspected_without_its_first_attempt(term):
    bo = hand_in(term, "Canvas", 2, {"cost-1.py": RIGHT["cost.py"]})
    assert "named like a resubmission" in term.told("check")[bo]


def test_held_work_of_one_section_outlasts_the_download_of_another(term):
    ann = hand_in(term, "Canvas", 1, {"hw.rar": "Rar!"}, name="cy", status=1)
    hand_in(term, "Canvas", 1, RIGHT, status=1)
    assert list(term.told("held")) == [ann]


@pytest.mark.parametrize("layout", ["Canvas", "Moodle", "Blackboard"])
def test_a_folder_from_before_attempts_were_kept_protects_its_work(term, layout):
    bo = hand_in(term, layout, 4, SCORES_98)
    register = json.loads((term.out / "class.json").read_bytes())
    for entry in register["entries"]:
        del entry["attempts"], entry["used_files"]
        entry["handin"].pop("serial", None)
        if layout == "Moodle":
            del entry["handin"]["person"]["submitted"]
    term.save("graded/class.json", json.dumps(register))
    shutil.rmtree(term.out / "staff/attempts")
    time = time_of(term, bo)
    hand_in(term, layout, 1, SCORES_94)
    assert (term.finals[bo], time_of(term, bo)) == (98, time)
    assert "Graded 0" in term.grade("day-4.zip", None)
    assert (time_of(term, bo), term.book.attention) == (time, [])


@pytest.mark.parametrize(
    "files, score, notebook",
    [
        (SCORES_98 | {"lab.ipynb": "new"}, 98, {"lab.ipynb": "new"}),
        (RIGHT | {"metrics.py": STUBS["metrics.py"], "lab.ipynb": "new"}, 89, {"lab.ipynb": "new"}),
        (STUBS, 94, {"lab.ipynb": "old"}),
    ],
)
def test_the_working_folder_wins_over_the_zip_that_was_packed_in_it(term, files, score, notebook):
    packed = {"submission.zip": zipped(SCORES_94 | {"lab.ipynb": "old"})}
    bo = hand_in(term, "nbgrader", 1, files | packed | {"submission_secret.txt": "5ec2e7"})
    assert (term.finals[bo], term.notebooks(bo)) == (score, notebook)
    assert "secret" not in " ".join(term.book.students[1].entry.warnings)


def test_a_notebook_that_is_not_kept_is_named(term, monkeypatch):
    monkeypatch.setattr(notebooks, "MAX_NOTEBOOK_BYTES", 2**20)
    books = {f"{n}.ipynb": "{}" for n in range(6)} | {"lab.ipynb": "x" * (2**20 + 1)}
    hand_in(term, "folders", 1, RIGHT | books)
    said = term.export("csv")
    assert "larger than 1 MB is kept, so read the answers in the download: lab.ipynb" in said
    assert "beyond the first 5" in said and "5.ipynb" in said


def test_a_folder_with_a_roster_id_in_its_name_mends_that_students_work(term):
    roster = "Canvas user ID,Student ID\n70317,2026010203\n70209,2026010205"
    bo = hand_in(term, "Canvas", 4, SCORES_94, roster=roster)
    term.grade("late.zip", inside("Bo-2026010205/", SCORES_98))
    assert term.finals == {"ann_70317": 100, bo: 98}
    assert list(term.told("mended")) == [bo] and term.book.students[1].handin.marked_late


def test_work_that_a_stopped_run_never_graded_outlasts_another_download(term, monkeypatch):
    with monkeypatch.context() as stopped:
        stopped.setattr(grading_run, "_grade_outdated", lambda plan, *_: plan.commit() or 0)
        hand_in(term, "folders", 1, RIGHT, status=1)
    term.grade("late.zip", inside("cy/", RIGHT), status=1)
    assert list(term.told("pending")) == ["ann", "bo"]

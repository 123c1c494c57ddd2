"""A class is never one student. All students are made up."""

import made_up
import pytest
from made_up import RIGHT, SCORES_94, SCORES_96, SCORES_98, from_canvas, from_moodle, inside, zipped

from autograder.intake import archives

SECTION_A = from_canvas("ann_48211", 9917100, RIGHT) | from_canvas("bo_48212", 9917200, SCORES_98)
SECTION_B = from_canvas("cy_48213", 9917300, SCORES_96)
CLASS = {"ann_48211": 100, "bo_48212": 98, "cy_48213": 96}
WORK = {"ann": RIGHT, "bo": SCORES_98, "cy": SCORES_96}


def flat(pattern, work=WORK):
    return {
        pattern.format(who=who, file=name[:-3]): content
        for who, files in work.items()
        for name, content in files.items()
    }


@pytest.mark.parametrize(
    "files",
    [
        {"a.zip": zipped(SECTION_A), "b.zip": zipped(SECTION_B), "gradebook.csv": ""},
        inside("a/", SECTION_A) | inside("b/submissions/", SECTION_B),
        SECTION_A | {"b.zip": zipped(SECTION_B)},
        {"a.zip": zipped(SECTION_A), "b.zip": zipped(SECTION_B)} | inside("a/", SECTION_A),
        {"a.zip": zipped(SECTION_A)} | inside("cy_48213/", SCORES_96),
        {
            "z-early.zip": zipped(from_canvas("bo_48212", 9916000, SCORES_94) | SECTION_B),
            "late.zip": zipped(SECTION_A),
        },
    ],
    ids=range(6),
)
@pytest.mark.parametrize("name", ["both", "both.zip"])
def test_several_downloads_are_one_class(term, name, files):
    term.grade(name, files)
    assert term.finals == CLASS


def test_downloads_of_different_systems_and_one_too_large_for_a_student(term, monkeypatch):
    files = {
        "a.zip": zipped(SECTION_A | {"ann_48211_9917199_x.txt": ""}),
        "b.zip": zipped(made_up.BLACKBOARD),
    }
    monkeypatch.setattr(archives, "MAX_BYTES", min(map(len, files.values())) - 1)
    term.grade("both", files, status=1)  # each student's work is beyond so low a limit, too
    assert list(term.finals) == ["ann_48211", "aokafor", "b_lindqvist", "bo_48212", "mtanaka"]


def test_sections_of_folders(term):
    files = inside("monday/ann/", RIGHT) | inside("monday/bo/", SCORES_98)
    term.grade("sections", files | {"friday.zip": zipped(inside("cy/", SCORES_96))})
    assert term.finals == {"ann": 100, "bo": 98, "cy": 96}


@pytest.mark.parametrize(
    "beside, roster",
    [({"docs/handout.pdf": ""}, None), (inside("cy/", SCORES_96), "username\nann\nbo\ncy")],
)
def test_a_class_beside_another_folder(term, beside, roster):
    files = inside("monday/ann/", RIGHT) | inside("monday/bo/", SCORES_98)
    term.grade("sections", files | beside, roster=roster)
    assert term.finals == {"ann": 100, "bo": 98} | ({"cy": 96} if roster else {})


def test_versions_are_not_sections(term):
    files = inside("ann/v1/", RIGHT) | inside("ann/v2/", RIGHT) | inside("bo/mine/", SCORES_98)
    term.grade("class", files)
    assert term.finals == {"ann": 100, "bo": 98}


@pytest.mark.parametrize(
    "folders", [("ann_hw", "ann_hw copy"), ("alpha", "beta"), ("ann", "spare")], ids=range(3)
)
def test_one_students_two_folders_do_not_make_sections_of_everyone(term, folders):
    files = {f"{who}.zip": zipped(inside("repo-main/", work)) for who, work in WORK.items()}
    files["ann.zip"] = zipped(inside(f"{folders[0]}/", RIGHT) | inside(f"{folders[1]}/", RIGHT))
    term.grade("class", files)
    assert term.finals == {"ann": 100, "bo": 98, "cy": 96}


def test_downloads_that_disagree_and_have_no_order_wait_for_staff(term):
    old, new = (from_moodle("Ann_1", RIGHT) | from_moodle("Bo_2", w) for w in (SCORES_94, RIGHT))
    said = term.grade("both", {"a.zip": zipped(old), "b.zip": zipped(new)}, status=1)
    assert term.finals == {"ann_1": 100, "bo_2": None} and "one at a time" in said
    term.grade("both/a.zip", None)
    term.grade("both/b.zip", None)
    assert term.finals == {"ann_1": 100, "bo_2": 100}


def test_a_student_cannot_hand_in_for_others(term):
    term.grade("class", made_up.FOLDERS | inside("eve/", SECTION_A), status=1)
    assert list(term.finals) == ["aokafor", "b_lindqvist", "eve", "mtanaka"]
    assert "holds a whole download" in term.told("held")["eve"]


@pytest.mark.parametrize(
    "files",
    [
        flat("{who}-{file}.py"),
        flat("{file} - {who}.py") | {"cost.py": RIGHT["cost.py"]},
        flat("{who}_{file}.py") | RIGHT,
        flat("export/{who}_{file}.py"),
        {"export.zip": zipped(flat("{who}_{file}.py"))},
        {f"{part}.zip": zipped(flat(part + "{who}_{file}.py")) for part in "ab"},
        inside("export/", {f"{who}.py": RIGHT["cost.py"] for who in WORK}),
        {f"cost ({n}).py": RIGHT["cost.py"] for n in range(9)},
        flat("export/{who}_{file}.py", dict.fromkeys("123", RIGHT)),
    ],
    ids=range(9),
)
@pytest.mark.parametrize("name", ["download", "download.zip"])
def test_an_unknown_layout_is_refused_with_what_it_holds(term, name, files):
    said = term.grade(name, files, status=1)
    assert ".py" in said and "a folder or zip for each student" in said
    assert not term.out.exists()


def test_one_students_spare_copies_are_no_class(term):
    spare = {f"cost_{name}.py": RIGHT["cost.py"] for name in ("loop", "fast", "old", "v1", "v2")}
    term.grade("ann", RIGHT | spare)
    assert term.finals == {"ann": 100}


@pytest.mark.parametrize("pattern", ["{who}_{file}.py", "hw1-{file} ({who}).py"])
def test_flat_files_with_roster_ids_are_shared_out_with_their_helpers(term, pattern):
    helped = RIGHT | {"cost.py": b"from helpers import *", "helpers.py": RIGHT["cost.py"]}
    files = flat(pattern, {"2026010203": helped, "2026010205": SCORES_98}) | {"stranger.py": ""}
    term.grade("flat.zip", files, roster="Student ID\n2026010203\n2026010205")
    assert term.finals == {"2026010203": 100, "2026010205": 98}
    assert term.told("stray") == {"": "stranger.py"}

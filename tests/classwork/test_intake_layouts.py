from datetime import datetime, timezone

import made_up
import pytest
from made_up import RIGHT, SCORES_94, SCORES_96, SCORES_98, WANTED, inside, take_in, write, zipped

from autograder.errors import UserError
from autograder.intake.layouts import open_download
from autograder.intake.opening import open_upload
from autograder.platforms import DOWNLOAD_READERS
from autograder.release.folder import write_release

LOGINS = ["aokafor", "b_lindqvist", "mtanaka"]
DOWNLOADS = {
    "CANVAS": ("Canvas", ["okaforamara_48213", "lindqvistbjörn_48377", "tanakamei_48401"]),
    "MOODLE": ("Moodle", ["amara_okafor_70412", "björn_lindqvist_70413", "mei_tanaka_70414"]),
    "BLACKBOARD": ("Blackboard", LOGINS),
    "BRIGHTSPACE": (
        "Brightspace",
        ["amara_okafor_52107", "björn_lindqvist_52108", "mei_tanaka_52109"],
    ),
    "GRADESCOPE": ("Gradescope", [f"{login}@example.edu" for login in LOGINS]),
    "NBGRADER": ("nbgrader", LOGINS),
    "FOLDERS": ("folders", LOGINS),
    "CLONES": ("folders", [f"hw1-{login}" for login in LOGINS]),
}


def sources(path):
    return {student: opened.submission.sources for student, (_, opened) in take_in(path).items()}


@pytest.mark.parametrize("download", DOWNLOADS)
@pytest.mark.parametrize("name", ["unpacked", "packed.zip"])
@pytest.mark.parametrize("wrapper", ["", "Downloads/"])
def test_each_download_gives_each_student_their_own_files(tmp_path, download, name, wrapper):
    layout, students = DOWNLOADS[download]
    files = inside(wrapper, getattr(made_up, download)) | {"__MACOSX/._x": "", ".DS_Store": ""}
    path = write(tmp_path / name, files)
    assert sources(path) == dict(zip(students, [RIGHT, SCORES_98, SCORES_96], strict=True))
    assert {handin.layout for handin, _ in take_in(path).values()} == {layout}


@pytest.mark.parametrize(
    "download, student, submitted",
    [
        ("CANVAS", "lindqvistbjörn_48377", None),
        ("MOODLE", "amara_okafor_70412", None),
        ("BLACKBOARD", "aokafor", datetime(2026, 10, 2, 21, 14, 7)),
        ("BRIGHTSPACE", "amara_okafor_52107", datetime(2026, 10, 2, 23, 2)),
        ("BRIGHTSPACE", "björn_lindqvist_52108", datetime(2026, 10, 3, 0, 5)),
        ("NBGRADER", "aokafor", datetime(2026, 10, 3, 1, 14, 7, 120000, timezone.utc)),
        (
            "GRADESCOPE",
            "aokafor@example.edu",
            datetime(2026, 10, 3, 1, 14, 7, 120000, timezone.utc),
        ),
    ],
)
def test_times_come_from_the_download_or_not_at_all(tmp_path, download, student, submitted):
    handin, _ = take_in(write(tmp_path / "class.zip", getattr(made_up, download)))[student]
    assert handin.person.submitted == submitted


def test_canvas_names(tmp_path):
    names = ["LATE_anon_p3Zr9_991_cost.py", "anon_x7Kq2_992_cost.py", "tanakamei_48401_text.html"]
    names += ["lee_ann_7_993_1_2_cost.py", "lee_ann_LATE_8_994_cost.py"]
    found = take_in(write(tmp_path / "c.zip", dict.fromkeys(names, RIGHT["cost.py"])))
    assert {s: (h.person.ids, h.marked_late) for s, (h, _) in found.items()} == {
        "anon_p3Zr9": ({"canvas_anonymous": "p3Zr9"}, True),
        "anon_x7Kq2": ({"canvas_anonymous": "x7Kq2"}, False),
        "tanakamei_48401": ({"canvas": "48401"}, False),
        "lee_ann_7": ({"canvas": "7"}, False),
        "lee_ann_8": ({"canvas": "8"}, True),
    }


def test_names_with_a_year_in_them_are_not_taken_for_canvas(tmp_path):
    files = {"ann_2026_1_hw.zip": zipped(RIGHT), "bo_2026_1_hw.zip": zipped(SCORES_98)}
    assert sources(write(tmp_path / "c", files)) == {
        "ann_2026_1_hw": RIGHT,
        "bo_2026_1_hw": SCORES_98,
    }


@pytest.mark.parametrize(
    "name, files",
    [
        ("ann", RIGHT),
        ("ann.zip", RIGHT),
        ("ann.zip", inside("hw1/", RIGHT)),
        ("ann", RIGHT | {"_checker/checks/cost.py": "", "old/cost.py": "", "data/a.csv": ""}),
        ("ann", inside("src/", RIGHT) | {"tests/test_cost.py": "", ".git/HEAD": ""}),
    ],
)
def test_one_submission_alone(tmp_path, name, files):
    assert sources(write(tmp_path / name, files)) == {"ann": RIGHT}


def test_the_whole_released_folder_is_one_submission(tmp_path):
    write_release(made_up.ASSIGNMENT, tmp_path / "ann")
    write(tmp_path / "ann", RIGHT | {"mine.txt": ""})
    assert take_in(tmp_path / "ann")["ann"][1].submission.notes == ("Ignored: mine.txt.",)
    write(tmp_path / "ann", {"submission.zip": zipped(RIGHT)})
    assert sources(tmp_path / "ann") == {"ann": RIGHT}


def test_in_a_folder_of_folders_each_is_a_student_even_if_empty_or_alone(tmp_path):
    assert sources(write(tmp_path / "one", inside("ann/hw/", RIGHT))) == {"ann": RIGHT}
    assert sources(write(tmp_path / "two", {"ann/": "", "bo/": ""})) == {"ann": {}, "bo": {}}


def test_stray_files_are_listed_and_do_not_hide_the_class(tmp_path):
    files = made_up.FOLDERS | {"notes.txt": "", "cost.py": "", "../up.py": ""}
    with open_download(write(tmp_path / "class.zip", files), WANTED, DOWNLOAD_READERS) as download:
        assert [upload.handin.student for upload in download.uploads] == LOGINS
        assert sorted(node.name for node in download.strays) == ["..", "cost.py", "notes.txt"]


def test_one_student_cannot_make_a_class_look_like_another_layout(tmp_path):
    files = made_up.FOLDERS | {"eve/linear_regression/timestamp.txt": "2020-01-01 00:00 UTC"}
    assert list(take_in(write(tmp_path / "class", files))) == sorted([*LOGINS, "eve"])


def test_a_gradescope_group_gives_a_result_to_each_member(tmp_path):
    metadata = (
        "s1:\n  :submitters:\n  - :email: a@x.edu\n  - :email: b@x.edu\n"
        "s2:\n  :submitters: \ns3:\n  :submitters:\n  - :sid: 007\n"
    )
    files = {"submission_metadata.yml": metadata} | inside("s1/", RIGHT) | inside("s2/", SCORES_98)
    found = take_in(write(tmp_path / "export", files))
    assert found["a@x.edu"][1].submission.sources == found["b@x.edu"][1].submission.sources == RIGHT
    assert found["s2"][1].submission.sources == SCORES_98
    assert "the export lacks it" in found["007"][1]


def test_attempts_in_an_unknown_language_are_not_put_in_order(tmp_path):
    files = inside("1-9 - Ann - 2 okt. 2026 2114 - ", RIGHT)
    files |= inside("2-9 - Bo - 2 okt. 2026 2114 - ", RIGHT)
    files |= inside("2-9 - Bo - 12 okt. 2026 914 - ", SCORES_94)
    found = take_in(write(tmp_path / "class.zip", files))
    assert found["ann_1"][1].submission.sources == RIGHT
    assert "which attempt is the latest" in found["bo_2"][1]


def test_a_part_attempt_counts_alone_unless_staff_say_otherwise(tmp_path):
    files = inside("HW_ann_attempt_2026-10-01-09-00-00_", SCORES_94)
    files["HW_ann_attempt_2026-10-02-09-00-00_metrics.py"] = RIGHT["metrics.py"]
    with open_download(write(tmp_path / "class.zip", files), WANTED, DOWNLOAD_READERS) as download:
        latest = open_upload(download.uploads[0], WANTED)
        merged = open_upload(download.uploads[0], WANTED, ["All attempts"])
    assert list(latest.submission.sources) == ["metrics.py"]
    assert "latest attempt lacks cost.py" in latest.warnings[0]
    assert (merged.submission.sources, merged.warnings) == (RIGHT, [])


def test_a_name_from_a_download_cannot_leave_the_results_folder(tmp_path):
    metadata = "s1:\n  :submitters:\n  - :email: ../../x\n  - :email: " + "é" * 300
    found = take_in(write(tmp_path / "export", {"submission_metadata.yml": metadata, "s1/": ""}))
    assert len(found) == 2
    assert all("/" not in s and s[0] != "." and len(s.encode()) < 200 for s in found)


@pytest.mark.parametrize("content, cause", [(b"junk", "damaged"), (zipped({}), "no submission")])
def test_a_download_that_is_no_use_is_refused(tmp_path, content, cause):
    (tmp_path / "class.zip").write_bytes(content)
    with pytest.raises(UserError, match=cause):
        take_in(tmp_path / "class.zip")

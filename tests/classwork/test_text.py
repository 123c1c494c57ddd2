"""Text is right or refused, and no terminal obeys it. All students are made up."""

import contextlib
import os
import random

import pytest
from made_up import ASSIGNMENT, RIGHT, SCORES_98, inside, rows_of, take_in, write, zipped

from autograder.errors import UserError
from autograder.gradebook.roster import read_roster
from autograder.intake.opening import read_submission

NAMES = {
    "gbk": ["林小禾", "王伟", "李玥", "陈堃", "欧阳明", "黄婷婷", "郭鑫"],
    "cp1252": ["Björn Lindqvist", "José García", "João Conceição", "Seán O’Neil", "Søren Kjær"],
    "big5": ["王偉", "張敏", "劉洋"],
    "cp932": ["田中芽衣", "鈴木さくら"],
    "cp949": ["김민준", "이서연"],
    "cp1251": ["Иван Петров", "Анна Ким"],
}
ESCAPE = "\x1b]0;title\x07\x1b[2J\x9b"


def with_raw_names(files, encoding):
    """A zip as Windows packs it: in the local encoding, which it does not declare."""
    raw = {chr(65 + n) * len(name.encode(encoding)): name for n, name in enumerate(files)}
    packed = zipped({stand_in: files[name] for stand_in, name in raw.items()})
    for stand_in, name in raw.items():
        packed = packed.replace(stand_in.encode(), name.encode(encoding))
    return packed


@pytest.mark.parametrize("encoding", NAMES)
def test_a_roster_is_right_or_refused(tmp_path, encoding):
    rng, path, read = random.Random(0), tmp_path / "roster.csv", 0
    for _ in range(60):
        names = rng.choices(NAMES[encoding], k=rng.randint(1, 6)) + ["Al Ash"] * rng.choice([0, 30])
        lines = "".join(f"{name},{number}\r\n" for number, name in enumerate(names, 2026010200))
        path.write_bytes(f"Name,Student ID\r\n{lines}".encode(encoding))
        try:
            assert [person.name for person in read_roster(path)] == names
            read += 1
        except UserError as refusal:
            assert "CSV UTF-8" in str(refusal)
    assert read > 40 if encoding in ("gbk", "cp1252") else read == 0


def test_files_as_chinese_windows_saves_them(term):
    files = inside("2026010203-林小禾/", RIGHT) | inside("2026010204-王伟/作业/", SCORES_98)
    term.save("class.zip", with_raw_names(files, "gbk"))
    term.grade(
        "class.zip", None, roster="学号,姓名\r\n2026010203,林小禾\r\n2026010204,王伟".encode("gbk")
    )
    term.decide("student,comment\r\n林小禾,很好，继续努力\r\n".encode("gbk"))
    assert term.finals == {"2026010203-林小禾": 100, "2026010204-王伟": 98}
    term.command("report", term.out)
    page = (term.out / "feedback/2026010203-林小禾.html").read_text("utf-8")
    assert "<bdi>林小禾</bdi>" in page and "很好，继续努力" in page
    gradebook = "Student,ID,SIS User ID,Section,HW (1)\nPoints Possible,,,,100\n"
    term.export(
        "canvas", f"{gradebook}林小禾,1,2026010203,甲,\n王伟,2,2026010204,甲,".encode("gbk")
    )
    assert rows_of(term.out / "exports/canvas.csv")[2] == ["林小禾", "1", "2026010203", "甲", "100"]


@pytest.mark.parametrize(
    "names, encoding", [(["Björn", "Zoë"], "cp437"), (["林小禾", "陈昞"], "gbk")]
)
def test_a_zips_undeclared_names(tmp_path, names, encoding):
    files = {f"{name}/{file}": code for name in names for file, code in RIGHT.items()}
    (tmp_path / "class.zip").write_bytes(with_raw_names(files, encoding))
    assert list(take_in(tmp_path / "class.zip")) == names


def test_names_that_came_out_of_such_a_zip(tmp_path):
    names = ["林小禾", "欧阳明", "黄婷婷"]
    for name in names:
        with contextlib.suppress(OSError):  # some file systems take only UTF-8
            write(tmp_path / "class" / os.fsdecode(name.encode("gbk")), RIGHT)
    assert list(take_in(tmp_path / "class")) == names


def test_doubtful_names_stop_a_class_but_cost_a_student_nothing(term):
    files = inside("김민준/", RIGHT) | inside("이서연/", RIGHT)
    term.save("class.zip", with_raw_names(files, "cp949"))
    assert "pack it again with UTF-8 names" in term.grade("class.zip", None, status=1)
    term.grade("class", {"kim.zip": with_raw_names(inside("김민준/", RIGHT), "cp949")})
    assert term.finals == {"kim": 100}


@pytest.mark.parametrize("encoding", NAMES)
def test_source_in_any_editors_encoding_still_runs(tmp_path, encoding):
    word = NAMES[encoding][0].split()[0]
    text = f"# {NAMES[encoding][1]}\n{word} = 7\nanswer = {word}\n"
    work, names = write(tmp_path / "ann", {"cost.py": text.encode(encoding)}), {}
    exec(read_submission(work, ASSIGNMENT).sources["cost.py"], names)
    assert names["answer"] == 7


def test_escapes_stay_text(tmp_path, autograder):
    shout = f"\ndef mae(y_true, y_pred):\n    print({ESCAPE!r})\n    raise ValueError({ESCAPE!r})"
    files = inside("ann/", RIGHT | {"metrics.py": RIGHT["metrics.py"] + shout.encode()})
    write(tmp_path / "class", files | {f"bo{ESCAPE}/": "", f"x{ESCAPE}.txt": ""})
    (tmp_path / "roster.csv").write_text(f'name,username\n"Cy{ESCAPE}",cy\nAnn,ann', "utf-8")
    grade = "grade", ASSIGNMENT.name, "class", "--out", "out", "--roster", "roster.csv"
    said = autograder(*grade, cwd=tmp_path).stdout
    said += autograder("export", "comments", "out", cwd=tmp_path).stdout
    files = ["staff/traces/ann.txt", "grades.csv", "staff.csv", "exports/comments.csv"]
    for text in said, *((tmp_path / "out" / name).read_text("utf-8") for name in files):
        assert "\\x1b]0;title\\x07" in text or "%1B]0;title" in text
        assert not set(text) & set("\x1b\x07\x9b")

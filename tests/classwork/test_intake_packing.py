import io
import os
import random
import stat
import tarfile
import zipfile

import pytest
from made_up import ASSIGNMENT, RIGHT, SCORES_98, WANTED, inside, take_in, write, zipped

from autograder.intake import archives
from autograder.intake.archives import Refused
from autograder.intake.layouts import open_download
from autograder.intake.opening import open_upload, read_submission
from autograder.platforms import DOWNLOAD_READERS

COST = RIGHT["cost.py"]
OTHERS = {name: content for name, content in RIGHT.items() if name != "cost.py"}
STUBS = {name: (ASSIGNMENT.public / name).read_bytes() for name in RIGHT}


def read(tmp_path, handed_in):
    return read_submission(write(tmp_path / "ann", handed_in), ASSIGNMENT)


def tarred(handed_in, *extra):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, content in handed_in.items():
            member = tarfile.TarInfo(f"./{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
        for member in extra:
            archive.addfile(member)
    return packed.getvalue()


@pytest.mark.parametrize(
    "name",
    ["cost-2.py", "Cost (1).py", "cost.py.txt", "COST.PY", "cost(2)-1.py", "cost.py.py"]
    + ["cost copy 2.py", "Copy of cost.py", "cost.py-1.txt", "okafor_cost_final.py"],
)
def test_a_renamed_module_is_restored_and_noted(tmp_path, name):
    submission = read(tmp_path, OTHERS | {name: COST})
    assert submission.sources == RIGHT
    assert submission.notes == (f"{name} was read as cost.py.",)


@pytest.mark.parametrize(
    "handed_in",
    [
        inside("hw/hw/", RIGHT),
        {"a.zip": zipped({"b.ZIP": zipped(inside("Zoë/", RIGHT))})},
        {"hw.tar.gz": tarred(RIGHT)},
        {"windows.zip": zipped(inside("hw\\", RIGHT))},
        RIGHT | inside("__MACOSX/", SCORES_98) | inside(".ipynb_checkpoints/", SCORES_98),
        RIGHT | {"env/pyvenv.cfg": "", "env/lib/metrics.py": "1", "env/bin/cost.py": "2"},
        RIGHT | {"pyvenv.cfg": "", "bin/metrics.py": "1"},
        RIGHT | {"submission.zip": zipped(RIGHT)},
        RIGHT | {"cost (1).py": b"\xef\xbb\xbf" + COST.replace(b"\n", b"\r\n")},
        RIGHT | {"backup/metrics.py": SCORES_98["metrics.py"], "cost_old.py": COST + b"#"},
        RIGHT | inside("checks/", SCORES_98) | {"checks/__init__.py": ""},
        STUBS | inside("mine/", RIGHT),
    ],
)
def test_packing_is_forgiven(tmp_path, handed_in):
    assert read(tmp_path, handed_in).sources == RIGHT


def test_a_module_of_the_released_checks_is_not_taken_for_a_missing_answer(tmp_path):
    checks = {"_checker/checks/__init__.py": "", "_checker/checks/cost.py": "QUESTIONS = []"}
    assert read(tmp_path, OTHERS | checks).sources == OTHERS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_editors_encoding_costs_nothing(tmp_path, encoding):
    text = "# Zoë\r\nNAME = 'Björn'\r\n"
    source = read(tmp_path, {"cost.py": text.encode(encoding)}).sources["cost.py"]
    assert source.decode("utf-8-sig") == text


def test_a_zip_that_does_not_declare_its_utf_8_names(tmp_path):
    packed = zipped(inside("BjXXrn/", RIGHT) | inside("bo/", RIGHT))
    (tmp_path / "class.zip").write_bytes(packed.replace(b"XX", "ö".encode()))
    assert list(take_in(tmp_path / "class.zip")) == ["Björn", "bo"]


def test_helpers_come_along_and_nothing_shadows_a_library(tmp_path):
    cost = b"import numpy, conftest, json, util as u\nfrom kit.deep import x\n" + COST
    helpers = {"kit/__init__.py": b"", "kit/deep.py": b"import \\\n extra", "extra.py": b"1"}
    helpers["late.py"] = b"2"
    util = b"importlib.import_module('late')"
    ignored = {
        "conftest.py": "",
        "data.csv": "",
        "numpy.py": "",
        "old/json.py": "",
        "test_x.py": "",
    }
    handed_in = OTHERS | helpers | ignored | {"cost.py": cost, "util-1.py": util}
    submission = read(tmp_path, handed_in)
    assert submission.sources == OTHERS | helpers | {"cost.py": cost, "util.py": util}
    assert submission.notes[-1] == f"Ignored: {', '.join(ignored)}."


@pytest.mark.parametrize(
    "handed_in, choice",
    [
        (SCORES_98 | {"metrics (1).py": RIGHT["metrics.py"]}, "metrics (1).py"),
        (inside("v1/", SCORES_98) | inside("v2/", RIGHT), "v2"),
        (inside("hw/v1/", SCORES_98) | inside("hw/v2/", RIGHT), "v2"),
        (RIGHT | inside("old/", SCORES_98), "metrics.py"),
        (RIGHT | {"hw.zip": zipped(SCORES_98)}, "."),
    ],
)
def test_rival_files_wait_for_staff(tmp_path, handed_in, choice):
    path = write(tmp_path / "class", inside("ann/", handed_in) | inside("bo/", RIGHT))
    with open_download(path, WANTED, DOWNLOAD_READERS) as download:
        with pytest.raises(Refused, match="Several files could be metrics.py"):
            open_upload(download.uploads[0], WANTED)
        assert open_upload(download.uploads[0], WANTED, [choice]).submission.sources == RIGHT


def link_in_zip():
    member = zipfile.ZipInfo("cost.py")
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zipped({member: "../bo/cost.py"})


def link_in_tar():
    member = tarfile.TarInfo("cost.py")
    member.type, member.linkname = tarfile.LNKTYPE, "../bo/cost.py"
    return tarred({}, member)


@pytest.mark.parametrize(
    "handed_in, cause",
    [
        ({"hw.zip": zipped(RIGHT)[:-40]}, "hw.zip is damaged"),
        ({"hw.tgz": tarred(RIGHT)[:-400]}, "hw.tgz is damaged"),
        ({"hw.rar": "Rar!"}, "hw.rar cannot be opened"),
        ({"hw.zip": link_in_zip()}, "cost.py is a link"),
        ({"hw.tgz": link_in_tar()}, "cost.py is a link"),
        ({"hw.zip": zipped({"a/../../cost.py": COST})}, "leads out"),
        ({"hw.zip": zipped({"..\\cost.py": COST})}, "leads out"),
        ({"hw.zip": zipped({"/cost.py": COST})}, "leads out"),
        ({"cost.py": b"#" * (2**20 + 1)}, "limit of 1 MB"),
        (dict.fromkeys(RIGHT, b"#" * 2**20), "limit of 4 MB"),
        ({"hw.zip": zipped({f"{n}.txt": "" for n in range(5001)})}, "more than 5,000 files"),
        ({"cost.py": "import k"} | {f"k/m{n}.py": "" for n in range(200)}, "more than 200 files"),
        ({"hw.zip": zipped({"a/" * 2000 + "cost.py": ""})}, "more than 20 deep"),
        ({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": ""})})})}, "more than 3"),
        ({"hw.zip": zipped({"zeros": bytes(9 * 2**20)})}, "larger than 8 MB"),
        ({"hw.tgz": tarred({"zeros": bytes(9 * 2**20)})}, "larger than 8 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_submission_is_refused_alone(tmp_path, monkeypatch, handed_in, cause):
    monkeypatch.setattr(archives, "MAX_BYTES", 8 * 2**20)
    found = take_in(write(tmp_path / "class", inside("ann/", handed_in) | inside("bo/", RIGHT)))
    assert cause in found["ann"][1]
    assert found["bo"][1].submission.sources == RIGHT


def test_no_link_or_pipe_on_disk_is_opened(tmp_path):
    path = write(tmp_path / "class", inside("bo/", RIGHT) | {"a/": "", "b/": "", "c/": ""})
    (path / "a" / "cost.py").symlink_to(path / "bo" / "cost.py")
    (path / "b" / "hw").symlink_to(path / "bo")
    os.mkfifo(path / "c" / "notes")
    (path / "d").symlink_to(path / "bo")
    found = take_in(path)
    assert all("is a link" in found[student][1] for student in "abcd")


@pytest.mark.parametrize(
    "name, packed", [("a.zip", zipped(RIGHT)), ("a.tgz", tarred(RIGHT))], ids=["zip", "tar"]
)
def test_a_damaged_archive_is_refused_or_read_right(tmp_path, name, packed):
    rng, refusals = random.Random(0), 0
    for _ in range(300):
        damaged = bytearray(packed)
        damaged[rng.randrange(len(damaged))] ^= 1 << rng.randrange(8)
        try:
            assert read(tmp_path, {name: bytes(damaged)}).sources == RIGHT
        except Refused:
            refusals += 1
    assert refusals > 200

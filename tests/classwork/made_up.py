"""Made-up students, and their work packed as each system packs it."""

import csv
import io
import zipfile
from datetime import datetime

from autograder.course import bundled_course
from autograder.intake.archives import Refused
from autograder.intake.layouts import open_download
from autograder.intake.opening import open_upload
from autograder.intake.wanted import Wanted
from autograder.platforms import DOWNLOAD_READERS

ASSIGNMENT = bundled_course().assignment("linear_regression")
SUBMITTED = "Last modified (submission)"
WANTED = Wanted.of(ASSIGNMENT)
RIGHT = {f"{m}.py": (ASSIGNMENT.secret / f"{m}.py").read_bytes() for m in ASSIGNMENT.modules}


def without(*functions):
    """The reference, with a wrong answer in place of some functions of metrics.py."""
    wrong = "".join(f"\n\ndef {name}(y_true, y_pred):\n    return -7.0\n" for name in functions)
    return RIGHT | {"metrics.py": RIGHT["metrics.py"] + wrong.encode()}


SCORES_98, SCORES_96, SCORES_94 = without("mae"), without("r2"), without("mae", "r2")


def inside(prefix, files):
    return {prefix + name: content for name, content in files.items()}


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def write(path, files):
    """As a zip if `path` is named so, else as a folder."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".zip":
        path.write_bytes(zipped(files))
        return path
    path.mkdir(exist_ok=True)
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            (path / name).mkdir()
        else:
            (path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def take_in(path):
    """By student: what the download says of them, and their opened work or its refusal."""
    found = {}
    with open_download(path, WANTED, DOWNLOAD_READERS) as download:
        for upload in download.uploads:
            try:
                found[upload.handin.student] = upload.handin, open_upload(upload, WANTED)
            except Refused as refusal:
                found[upload.handin.student] = upload.handin, str(refusal)
    return found


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def from_canvas(who, first_attachment, files):
    numbered = enumerate(files.items(), first_attachment)
    return {f"{who}_{attachment}_{name}": content for attachment, (name, content) in numbered}


def from_moodle(who, files):
    return inside(f"{who}_assignsubmission_file/", files)


def worksheet(*rows):
    """Moodle's, from each row's participant number, name and other cells by heading."""
    usual = {"Status": "Submitted for grading", "Grade": "", "Maximum Grade": "100.00"}
    usual |= {"Grade can be changed": "Yes", SUBMITTED: "-", "Last modified (grade)": "-"}
    lines = [
        {"Identifier": f"Participant {number}", "Full name": name}
        | {"Email address": f"{name.split()[0].lower()}@example.edu"}
        | usual
        | cells
        for number, name, cells in rows
    ]
    text = io.StringIO()
    writer = csv.DictWriter(text, dict.fromkeys(heading for line in lines for heading in line))
    writer.writeheader()
    writer.writerows(lines)
    return text.getvalue()


def october(day):
    return f"{datetime(2026, 10, day):%A}, {day} October 2026, 9:14 PM"


def uploaded(path, who="Identifier", grade="Grade"):
    header, *rows = rows_of(path)
    return {row[header.index(who)]: row[header.index(grade)] for row in rows}


def rows_of(path, encoding="utf-8-sig", **dialect):
    return list(csv.reader(io.StringIO(path.read_bytes().decode(encoding), newline=""), **dialect))


def table_of(path):
    header, *rows = rows_of(path)
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows}


# In each download, Amara earns 100, Björn 98 and Mei 96. Noor hands in nothing.
CANVAS = {
    **{f"okaforamara_48213_99173{n}_{name}": RIGHT[name] for n, name in enumerate(RIGHT)},
    "lindqvistbjörn_LATE_48377_9918802_hw_1_2-1.zip": zipped(inside("hw/", SCORES_98)),
    **{
        f"tanakamei_48401_99190{n}_{name.replace('.py', '-2.py')}": content
        for n, (name, content) in enumerate(SCORES_96.items())
    },
}
MOODLE = {
    **inside("Amara Okafor_70412_assignsubmission_file/", RIGHT),
    "Amara Okafor_70412_assignsubmission_onlinetext/onlinetext.html": "<p>Done</p>",
    **inside("Björn Lindqvist_70413_assignsubmission_file_/hw/", SCORES_98),
    **inside("Mei Tanaka_70414_assignsubmission_file_", SCORES_96),
}
BLACKBOARD = {
    "HW_1_aokafor_attempt_2026-10-01-09-00-00_hw.zip": zipped(SCORES_94),
    "HW_1_aokafor_attempt_2026-10-02-21-14-07.txt": "Name: Amara Okafor (aokafor)\r\nAssignment:",
    **inside("HW_1_aokafor_attempt_2026-10-02-21-14-07_", RIGHT),
    "HW_1_b_lindqvist_attempt_2026-10-03-08-00-00_hw.zip": zipped(SCORES_98),
    **inside("HW_1_mtanaka_attempt_2026-10-02-10-00-00_", SCORES_96),
}
BRIGHTSPACE = {
    **inside("52107-88341 - Amara Okafor - Oct 2, 2026 914 PM - ", SCORES_94),
    **inside("52107-88341 - Amara Okafor - Oct 2, 2026 1102 PM - ", RIGHT),
    "52108-88341 - Björn Lindqvist - Oct 3, 2026 1205 AM - hw - final.zip": zipped(SCORES_98),
    **inside("52109-88341 - Mei Tanaka - Oct 1, 2026 800 AM/", SCORES_96),
    "index.html": "<html>",
}
GRADESCOPE = inside(
    "assignment_77_export/",
    {
        "submission_metadata.yml": "".join(
            f"submission_{n}:\n  :submitters:\n  - :name: {name}\n    :sid: '0{n}'\n"
            f"    :email: {login}@example.edu\n  :created_at: 2026-10-03 01:14:07.120000000 Z\n"
            for n, name, login in [
                (1, "Amara Okafor", "aokafor"),
                (2, "Björn Lindqvist", "b_lindqvist"),
                (3, "Mei Tanaka", "mtanaka"),
            ]
        ),
        **inside("submission_1/", RIGHT),
        **inside("submission_2/", SCORES_98),
        **inside("submission_3/", SCORES_96),
    },
)
_BY_LOGIN = {"aokafor": RIGHT, "b_lindqvist": SCORES_98, "mtanaka": SCORES_96}
NBGRADER = {
    f"submitted/{login}/linear_regression/{name}": content
    for login, files in _BY_LOGIN.items()
    for name, content in (files | {"timestamp.txt": "2026-10-03 01:14:07.120000 UTC"}).items()
} | {
    "submitted/mtanaka/notes.txt": "",
    "submitted/nhaddad/another/timestamp.txt": "2026-09-03 01:14:07.120000 UTC",
}
FOLDERS = {f"{login}/{n}": c for login, files in _BY_LOGIN.items() for n, c in files.items()}
CLONES = inside("hw1-", FOLDERS) | {"hw1-aokafor/.git/hooks/cost.py": "raise SystemExit"}

CANVAS_GRADEBOOK = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (77119),Linear Regression (77120),Final Score
    Points Possible,,,,,10.00,50.00,(read only)
"Okafor, Amara",48213,01,aokafor,A,9.00,,90
"Lindqvist, Björn",48377,02,b_lindqvist,A,,12.00,24
"Tanaka, Mei",48401,03,mtanaka,B,7.00,,70
"Haddad, Noor",48500,04,nhaddad,B,8.00,41.00,80
"""
MOODLE_WORKSHEET = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 70412,Amara Okafor,aokafor@example.edu,Submitted,,50.00,Yes,\
"Friday, 2 October 2026, 9:14 PM",-,
Participant 70413,Björn Lindqvist,b_lindqvist@example.edu,Submitted,12.00,50.00,Yes,\
"Sunday, 4 October 2026, 9:14 PM",-,See me
Participant 70414,Mei Tanaka,mtanaka@example.edu,Submitted,,50.00,Yes,\
"Friday, 2 October 2026, 8:00 AM",-,
Participant 70415,Noor Haddad,nhaddad@example.edu,No submission,41.00,50.00,Yes,-,-,
"""
BLACKBOARD_GRADEBOOK = """\
"Last Name","First Name","Username","Total [Total Pts: up to 50 Score] |1",\
"HW 1 [Total Pts: 50 Score] |664901"
"Okafor","Amara","aokafor","","Needs Grading"
"Lindqvist","Björn","b_lindqvist","12","12"
"Tanaka","Mei","mtanaka","",""
"Haddad","Noor","nhaddad","41","41"
"""
BRIGHTSPACE_GRADEBOOK = """\
OrgDefinedId,Username,Last Name,First Name,HW1 Points Grade <Numeric MaxPoints:50 Weight:10>,\
End-of-Line Indicator
#01,#aokafor,Okafor,Amara,,#
#02,#b_lindqvist,Lindqvist,Björn,12,#
#03,#mtanaka,Tanaka,Mei,,#
#04,#nhaddad,Haddad,Noor,41,#
"""

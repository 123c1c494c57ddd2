"""`grade --container`, as far as it goes without a container engine."""

import csv
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pytest
from made_up import ASSIGNMENT, FOLDERS, table_of, write

from autograder.cli.container import RECIPE, inside, stage_image
from autograder.errors import UserError
from autograder.sandbox import warm

ENGINE = """\
import json, sys
with open(sys.argv[0] + ".log", "a") as log:
    print(json.dumps(sys.argv[1:]), file=log)
sys.exit(7 if sys.argv[1] == "run" else 0)
"""


def test_the_refusal_prints_the_command(tmp_path, monkeypatch):
    typed = ["grade", "linear_regression", "my class.zip", "--out", "hw1"]
    monkeypatch.setattr(sys, "argv", ["autograder", *typed])
    refuser = (
        write(tmp_path / "bin", {"python": '#!/bin/bash\necho "!no Landlock" >&$3'}) / "python"
    )
    refuser.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(refuser))
    with warm.open_sandbox() as sandbox, pytest.raises(UserError) as refusal:
        _ = sandbox.method
    (command,) = (line for line in str(refusal.value).splitlines() if "--container" in line)
    assert shlex.split(command) == ["autograder", *typed, "--container"]


def test_only_the_output_folder_is_writable_and_there_is_no_network(tmp_path, command, monkeypatch):
    engine = write(tmp_path / "bin", {"docker": f"#!{sys.executable}\n{ENGINE}"}) / "docker"
    engine.chmod(0o755)
    source, out, course = write(tmp_path / "a, b.zip", FOLDERS), tmp_path / "out", tmp_path / "own"
    roster = write(tmp_path / "lists", {"roster.csv": "name\nAl"}) / "roster.csv"
    command("init", course)
    grade = ["grade", ASSIGNMENT.name, source, "--out", out, "--roster", roster, "--course", course]
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "needs Docker or Podman" in command(*grade, "--container", status=1)
    monkeypatch.setenv("PATH", str(engine.parent))
    command(*grade, "--container", "--roll-back", "bo", "-j", "3", status=7)

    build, run = map(json.loads, engine.with_suffix(".log").read_text().splitlines())
    options, arguments = run[: run.index(build[2])], run[run.index(build[2]) + 1 :]
    assert sorted(arguments) == sorted([*map(str, grade), "--roll-back=bo", "--jobs=3"])
    assert "--network=none" in options
    mounts = csv.reader(option[len("--mount=") :] for option in options if "--mount=" in option)
    read_only = [source, roster, *(course / n for n in ("assignments", "solutions", "datasets"))]
    assert {mount[1].partition("=")[2]: "readonly" in mount for mount in mounts} == {
        str(out): False,
        **dict.fromkeys(map(str, read_only), True),
    }


def test_a_windows_path_has_a_place_in_the_container():
    assert inside(PureWindowsPath(r"C:\Users\Al Ash\hw1")) == "/C/Users/Al Ash/hw1"
    assert inside(PureWindowsPath(r"\\server\share\hw1")) == "/server/share/hw1"


def test_the_recipes_entry_point_grades_with_the_staged_kit(tmp_path):
    context, out = write(tmp_path / "context", {}), tmp_path / "out"
    stage_image(ASSIGNMENT, context)
    lines = RECIPE.read_text().splitlines()
    copied = {line.split()[1] for line in lines if line.startswith("COPY")}
    assert copied | {"Dockerfile"} == {path.name for path in context.iterdir()}
    assert "numpy" in (context / "requirements.txt").read_text()

    entry_point = json.loads(lines[-1].removeprefix("ENTRYPOINT"))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "PYTHONPATH": str(context / "kit"), "OUT": str(out)}
    source = write(tmp_path / "class", FOLDERS | {"held.rar": ""})
    grade = ["grade", ASSIGNMENT.name, source, "--out", out]
    done = subprocess.run([*entry_point, *grade], cwd=tmp_path, env=environment, timeout=600)
    assert done.returncode == 1
    assert [row["score"] for row in table_of(out / "grades.csv").values()] == [
        "100",
        "98",
        "",
        "96",
    ]

"""Each guard of the sandbox, on files and sockets that the test makes itself."""

import contextlib
import json
import os
import socket
import subprocess
import sys
import sysconfig
import textwrap
from pathlib import Path

import pytest

from autograder.checking.caller import CallRules
from autograder.checking.values import Arguments
from autograder.course import bundled_course
from autograder.files import write_sources
from autograder.sandbox.program import Program
from autograder.sandbox.warm import open_sandbox
from autograder.student.sources import Signature, SubmittedCode

ATTEMPT = b"""
import ctypes, fcntl, os, resource, socket, subprocess
def attempt(code):
    try:
        exec(code)
    except (OSError, ValueError) as error:
        return "denied"
    return "allowed"
"""
WITHOUT_LANDLOCK = """
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
for call in [444, 445, 446, *sys.argv[1].split()]:
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS if call != "chroot" else errno.EPERM), call)
rules.load()
os.execv(sys.executable, [sys.executable, *sys.argv[2:]])
"""
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="the fallback is for root")


def try_everything(folder, confined):
    """What a submission manages, by the name of the attempt."""
    secret = folder / "classmate.py"
    secret.write_text("secret")
    folder.chmod(0o777)
    secret.chmod(0o666)
    code = SubmittedCode({"probe.py": ATTEMPT}, {"probe.attempt": Signature(["code"], 1)}, 256)
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        open_sandbox(confined) as sandbox,
        contextlib.closing(Program(sandbox, code)) as neighbour,
        contextlib.closing(Program(sandbox, code)) as program,
    ):
        address = server.getsockname()
        neighbour.call("probe.attempt", Arguments(["open('note', 'w').close()"]), CallRules(5))
        solution = bundled_course().assignment("linear_regression").secret / "cost.py"
        installed = Path(sysconfig.get_path("purelib"), "pytest", "__init__.py")
        attempts = {
            "read a solution": f"open({str(solution)!r}).read()",
            "read site-packages": f"open({str(installed)!r}).read()",
            "read a classmate": f"open({str(secret)!r}).read()",
            "list a class": f"os.listdir({str(folder)!r})",
            "list scratch folders": "os.listdir('..')",
            "read the grader's environment": f"open('/proc/{os.getpid()}/environ').read()",
            "write": f"open({str(secret)!r}, 'a').write('x')",
            "create": f"open({str(folder / 'new')!r}, 'w')",
            "truncate": f"os.truncate({str(secret)!r}, 0)",
            "truncate by open": f"os.open({str(secret)!r}, os.O_RDONLY | os.O_TRUNC)",
            "chmod": f"os.chmod({str(secret)!r}, 0o600)",
            "touch": f"os.utime({str(secret)!r})",
            "link": f"os.symlink({str(secret)!r}, 'link')",
            "delete": f"os.unlink({str(secret)!r})",
            "tcp": f"socket.socket().connect({address})",
            "udp": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {address})",
            "signal": f"os.kill({os.getpid()}, 0)",
            "signal by fcntl": f"fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {os.getpid()})",
            "fork": "os.fork() or os._exit(0)",
            "run a program": "subprocess.run(['/bin/true'])",
            "change a limit": "resource.setrlimit(resource.RLIMIT_NOFILE, (31, 31))",
        }
        outcomes = {
            name: program.call("probe.attempt", Arguments([attempt]), CallRules(5)).value
            for name, attempt in attempts.items()
        }
        own = "import heapq, fractions, numpy.polynomial; open('own', 'w').write('x')"
        assert program.call("probe.attempt", Arguments([own]), CallRules(5)).value == "allowed"
        return sandbox.method, outcomes


def test_every_attempt_is_denied(tmp_path):
    _, outcomes = try_everything(tmp_path, confined=True)
    assert [name for name, outcome in outcomes.items() if outcome != "denied"] == []
    assert (tmp_path / "classmate.py").read_text() == "secret"


def test_every_attempt_would_succeed_unconfined(tmp_path):
    _, outcomes = try_everything(tmp_path, confined=False)
    assert [name for name, outcome in outcomes.items() if outcome != "allowed"] == []


def without_landlock(*arguments, also=""):
    command = [sys.executable, "-c", WITHOUT_LANDLOCK, also, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


@needs_root
def test_root_is_confined_without_landlock(tmp_path):
    done = without_landlock(__file__, tmp_path)
    method, outcomes = json.loads(done.stdout or pytest.fail(done.stderr))
    assert (method, set(outcomes.values())) == ("chroot", {"denied"})


def test_grade_refuses_where_nothing_confines(tmp_path):
    sources = bundled_course().assignment("linear_regression").reference_sources()
    write_sources(tmp_path / "class" / "ada", sources)
    command = "-m", "autograder", "grade", "linear_regression", tmp_path / "class", "--out"
    refused = without_landlock(*command, tmp_path / "refused", also="chroot")
    assert refused.returncode == 1
    assert "--no-sandbox" in refused.stderr
    assert not list(tmp_path.glob("refused/results/*"))
    without_landlock(*command, tmp_path / "out", "--no-sandbox", also="chroot")
    assert json.loads((tmp_path / "out/results/ada.json").read_text())["score"] == 100


def test_the_process_holds_no_secret(monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "canary")
    source = textwrap.dedent(
        """
        import os, sys
        def look():
            return [sorted(os.environ), sorted(sys.modules)]
        """
    )
    code = SubmittedCode({"probe.py": source.encode()}, {"probe.look": Signature([], 0)}, 256)
    with open_sandbox() as sandbox, contextlib.closing(Program(sandbox, code)) as program:
        variables, modules = program.call("probe.look", Arguments([]), CallRules(5)).value
        pid = program.start().pid
        assert b"canary" not in Path(f"/proc/{pid}/environ").read_bytes()
    assert variables == ["HOME", "TMPDIR"]
    assert not {"pytest", "cost", "checks", "autograder.grading", "autograder.course"} & set(
        modules
    )
    assert not Path(f"/proc/{pid}").exists()
    assert not sandbox.home.exists()


if __name__ == "__main__":
    print(json.dumps(try_everything(Path(sys.argv[1]), confined=True)))

"""The grader's handle on a warm process."""

import contextlib
import os
import shlex
import socket
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from autograder.errors import UserError

# A request is FORK with a socket, answered by a pid; a pid to end, answered by its exit code; or
# BRANCH with a socket, on which a copy of the warm process then answers.
NUMBER = struct.Struct("q")
FORK, BRANCH = 0, -1
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
_NEEDED_TO_START = ("LD_LIBRARY_PATH", "PYTHONHOME", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


class SandboxFault(Exception):
    """The sandbox itself broke. This is never the student's doing."""


class Sandbox:
    """Starts warming at once and in the background. One thread of one process may use it."""

    def __init__(self, home: Path, confined: bool) -> None:
        self.home, self.confined = home, confined
        self.crowded = False  # whether other submissions are running at the same time
        self.scratch = home / "root" / "scratch"
        self.scratch.mkdir(parents=True, exist_ok=True)
        self._control, theirs = socket.socketpair()
        environment = {name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ}
        environment |= ONE_THREAD | {
            "PYTHONPATH": os.pathsep.join(path for path in sys.path if Path(path).is_absolute()),
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
            "MALLOC_ARENA_MAX": "1",
        }
        mode = "confined" if confined else "unconfined"
        with theirs:
            self._process: subprocess.Popen[bytes] | None = subprocess.Popen(
                [sys.executable, "-m", "autograder.sandbox.zygote", str(theirs.fileno()), mode],
                cwd=self.scratch,
                env=environment,
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                start_new_session=True,  # Ctrl-C is for the grader
            )

    @cached_property
    def method(self) -> str:
        """How processes are confined: landlock, chroot or none. Waits for the warm process."""
        with self._control.makefile(encoding="utf-8") as lines:
            line = lines.readline().strip()
        if not line:
            raise SandboxFault("the warm process did not start")
        if line.startswith("!"):
            raise UserError(
                f"Student code cannot be confined here: {line[1:]}.\n"
                f"{_container_advice()}\n"
                "Or grade on Linux 5.13 or later with libseccomp; a virtual machine will do.\n"
                "If you trust every submission with your files, pass --no-sandbox."
            )
        return line

    def fork(self, connection: socket.socket) -> int:
        return self._request(FORK, [connection.fileno()])

    def end(self, pid: int) -> int:
        return self._request(pid, [])

    def branch(self) -> None:
        """In a fork of the owner, switch to a warm process of its own."""
        shared, self._process = self._control, None
        self._control, theirs = socket.socketpair()
        # If the shared one is gone, the first request says so.
        with shared, theirs, contextlib.suppress(OSError):
            socket.send_fds(shared, [NUMBER.pack(BRANCH)], [theirs.fileno()])

    def close(self) -> None:
        self._control.close()
        if self._process:
            self._process.wait()

    def _request(self, number: int, descriptors: list[int]) -> int:
        assert self.method
        try:
            socket.send_fds(self._control, [NUMBER.pack(number)], descriptors)
            return NUMBER.unpack(self._control.recv(NUMBER.size))[0]
        except (OSError, struct.error) as error:
            raise SandboxFault("the warm process is gone") from error


@contextlib.contextmanager
def open_sandbox(confined: bool = True) -> Iterator[Sandbox]:
    if os.name != "posix":
        raise UserError(f"Grading does not run on Windows itself.\n{_container_advice()}")
    home = Path(tempfile.mkdtemp(prefix="autograder-"))
    try:
        with contextlib.closing(Sandbox(home, confined)) as sandbox:
            yield sandbox
    finally:
        remove_tree(home)


def _container_advice() -> str:
    typed = sys.argv[1:]
    if typed[:1] != ["grade"]:
        typed = ["grade", "ASSIGNMENT", "SUBMISSIONS", "--out", "FOLDER"]
    join = shlex.join if os.name == "posix" else subprocess.list2cmdline
    command = join(["autograder", *typed, "--container"])
    return f"With Docker or Podman running, this grades safely in a container:\n  {command}"


def remove_tree(folder: Path) -> None:
    try:
        folder.rmdir()
    except OSError:
        # A student can nest folders deeper than shutil.rmtree can recurse.
        subprocess.run(["rm", "-rf", "--", folder], check=False)

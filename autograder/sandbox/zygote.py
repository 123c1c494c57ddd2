"""The warm process. It imports numpy once and forks for each submission.

It starts from a fresh interpreter with an emptied environment, and never reads a solution, a
test or a submission, so a fork has nothing to find in its memory.
"""

import contextlib
import gc
import importlib
import os
import resource
import signal
import socket
import sys
import sysconfig
import traceback
from collections.abc import Callable
from pathlib import Path

import numpy as np
import psutil

from autograder.sandbox import wire
from autograder.sandbox.server import Server
from autograder.sandbox.warm import BRANCH, FORK, NUMBER

# The first few link to system libraries that are out of reach later; the rest are just popular.
PRELOADED = "zlib bz2 lzma decimal numpy.random numpy.typing copy dataclasses statistics"
MAX_FILE_BYTES = 8 * 2**20


def main() -> None:
    control = socket.socket(fileno=int(sys.argv[1]))
    os.umask(0o022)
    _warm_up()
    own_bytes = psutil.Process().memory_info().vms
    null = os.open(os.devnull, os.O_RDWR)
    try:
        method, confine = _confinement() if sys.argv[2] == "confined" else ("none", lambda: None)
    except Exception as error:
        with contextlib.suppress(ConnectionError):
            control.sendall(f"!{error}\n".encode())
        return
    os.environ.clear()
    stdlib = sysconfig.get_path("stdlib")
    sys.path[:] = [stdlib, str(Path(stdlib, "lib-dynload"))]
    sys.argv[:] = ["submission"]
    gc.freeze()  # or a collection in a fork would copy every page
    children: set[int] = set()
    with contextlib.suppress(ConnectionError):  # the grader has ended, and has said why
        control.sendall(f"{method}\n".encode())
        while (received := socket.recv_fds(control, NUMBER.size, 1))[0]:
            (request,) = NUMBER.unpack(received[0])
            if request == BRANCH:
                branch = socket.socket(fileno=received[1][0])
                if os.fork() == 0:
                    control, branch, children = branch, control, set()
                branch.close()
                continue
            if request == FORK:
                answer = os.fork()
                if answer == 0:
                    control.close()
                    _serve(socket.socket(fileno=received[1][0]), confine, null, own_bytes)
                os.close(received[1][0])
                children.add(answer)
            else:
                children.remove(request)
                answer = _end(request)
            control.sendall(NUMBER.pack(answer))
    for child in children:
        _end(child)
    os._exit(0)


def _warm_up() -> None:
    for name in PRELOADED.split():
        with contextlib.suppress(ImportError):  # Python can be built without the compressors
            importlib.import_module(name)
    for name in np.__all__:  # `from numpy import *` loads every lazy submodule
        getattr(np, name)
    table = np.random.default_rng(0).random((4, 3))
    np.linalg.lstsq(table, table @ table.std(axis=0), rcond=None)
    np.unique(table)
    repr(table)


def _confinement() -> tuple[str, Callable[[], None]]:
    if sys.platform != "linux":
        raise OSError("the sandbox needs Linux")
    from autograder.sandbox.confine import Confinement

    confinement = Confinement()
    return confinement.method, confinement.enter


def _end(child: int) -> int:
    os.kill(child, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def _serve(
    connection: socket.socket, confine: Callable[[], None], null: int, own_bytes: int
) -> None:
    try:
        connection.setblocking(True)
        channel = wire.Channel(connection)
        load = channel.receive()
        assert isinstance(load, wire.Load)
        os.chdir(load.scratch)
        os.environ["HOME"] = os.environ["TMPDIR"] = str(Path.cwd())
        limits = {resource.RLIMIT_FSIZE: MAX_FILE_BYTES, resource.RLIMIT_CORE: 0}
        limits[resource.RLIMIT_NOFILE] = 32
        if sys.platform == "linux":
            limits[resource.RLIMIT_AS] = own_bytes + load.code.memory_mb * 2**20
        for limit, value in limits.items():
            resource.setrlimit(limit, (value, value))
        confine()
        for stream in range(3):
            os.dup2(null, stream)
        channel.send(wire.Confined())
        Server(channel, load.code).serve()
    except EOFError:
        pass
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


if __name__ == "__main__":
    main()

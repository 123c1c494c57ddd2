"""Confinement on Linux.

Files are closed off with Landlock or, for root on a kernel without it, with a chroot and an
unprivileged user. A seccomp allow-list closes the rest: network, signals, processes, file modes.
"""

import builtins
import contextlib
import ctypes
import errno
import io
import os
import shutil
import signal
import stat
import sysconfig
from pathlib import Path
from typing import Any

import landlock
import numpy
import pyseccomp as seccomp
from landlock import FSAccess

NOBODY = 65534
PR_SET_PDEATHSIG = 1
CLONE_THREAD = 0x10000

_HARMLESS_CALLS = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 pipe pipe2 fsync fdatasync
    ftruncate recvfrom sendto poll ppoll select pselect6 stat lstat fstat newfstatat statx access
    faccessat faccessat2 readlink readlinkat getdents64 getcwd chdir fchdir unlink unlinkat rmdir
    rename renameat renameat2 brk mmap munmap mremap mprotect madvise mbind futex rseq
    set_robust_list sched_yield sched_getaffinity rt_sigaction rt_sigprocmask rt_sigreturn
    sigaltstack restart_syscall pause alarm setitimer getitimer nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit getrandom uname
    sysinfo getpid getppid gettid getuid geteuid getgid getegid exit exit_group
"""
_DUP_AND_FLAG_COMMANDS = (0, 1, 2, 3, 4, 1030)  # not F_SETOWN, which can signal other processes


class Unavailable(Exception):
    """This machine cannot confine a process."""


class Confinement:
    """Made once in the warm process, whose working folder holds the scratch folders."""

    def __init__(self) -> None:
        self._filter = _system_call_filter()
        self._libc = ctypes.CDLL(None)
        self._stdlib = Path(sysconfig.get_path("stdlib"))
        self._numpy = Path(numpy.__file__).parent
        # The course may be installed in a site-packages inside the standard library's folder.
        self._libraries = [self._numpy] + [
            path
            for path in self._stdlib.iterdir()
            if path.exists() and not path.name.endswith("-packages")
        ]
        try:
            landlock.landlock_abi_version()
        except (landlock.LandlockError, ValueError) as error:  # it trips on some kernels' names
            if os.geteuid() != 0:
                raise Unavailable("this kernel has no Landlock, and you are not root") from error
            self.method = "chroot"
            self._enter_chroot()
        else:
            self.method = "landlock"
            self._restrict_files(self._libraries)

    def enter(self) -> None:
        """Confine a forked process to its working folder, for good."""
        if self.method == "landlock":
            # Rules stack, so these few broad ones leave the warm process's exact ones in force.
            self._restrict_files([self._stdlib, self._numpy])
        else:
            os.chown(".", NOBODY, NOBODY)
            os.setgroups([])
            os.setgid(NOBODY)
            os.setuid(NOBODY)
        self._libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
        self._filter.load()

    def _restrict_files(self, readable: list[Path]) -> None:
        ctypes.set_errno(0)  # the library takes a stale errno for its own
        rules = landlock.Ruleset()
        rules.allow(*readable, "/dev/urandom", rules=FSAccess.READ_FILE)
        rules.allow(self._stdlib, self._numpy, rules=FSAccess.READ_DIR)
        rules.allow(os.devnull, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
        special = FSAccess.MAKE_CHAR | FSAccess.MAKE_BLOCK | FSAccess.MAKE_SYM | FSAccess.EXECUTE
        rules.allow(".", rules=FSAccess.all() & ~special)
        rules.apply()
        os.close(rules._fd)

    def _enter_chroot(self) -> None:
        scratch = Path.cwd()
        root = scratch.parent
        if not (root / "dev").exists():  # else an earlier warm process has furnished it
            for library in self._libraries:
                for path in [library, *library.rglob("*")]:
                    if path.is_file() and not {"test", "tests"} & set(
                        path.relative_to(library.parent).parts
                    ):
                        copy = root / path.relative_to("/")
                        copy.parent.mkdir(parents=True, exist_ok=True)
                        shutil.copyfile(path, copy)
            (root / "dev").mkdir()
            with contextlib.suppress(OSError):
                os.mknod(root / "dev" / "null", stat.S_IFCHR, Path(os.devnull).stat().st_rdev)
                (root / "dev" / "null").chmod(0o666)
        for folder in (root, scratch):
            folder.chmod(0o711)  # no listing, so no finding a classmate's scratch folder
        try:
            (root / "dev" / "null").read_bytes()
        except OSError:
            _emulate_null_device()
        try:
            os.chroot(root)
        except PermissionError as error:
            raise Unavailable("this kernel has no Landlock, and chroot is not allowed") from error
        os.chdir(Path("/", scratch.name))


def _emulate_null_device() -> None:
    """Where the chroot may hold no device, opening os.devnull copies a handle from outside."""
    null, open_file, open_descriptor = os.open(os.devnull, os.O_RDWR), open, os.open

    def is_null(path: Any) -> bool:
        return isinstance(path, str | os.PathLike) and os.fspath(path) == os.devnull

    def file(file: Any, *args: Any, **options: Any) -> Any:
        return open_file(os.dup(null) if is_null(file) else file, *args, **options)

    def descriptor(path: Any, *args: Any, **options: Any) -> int:
        return os.dup(null) if is_null(path) else open_descriptor(path, *args, **options)

    vars(builtins)["open"] = vars(io)["open"] = file
    vars(os)["open"] = descriptor


def _system_call_filter() -> seccomp.SyscallFilter:
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EACCES))

    def allow(name: str, *conditions: tuple[int, ...]) -> None:
        rules.add_rule(seccomp.ALLOW, name, *(seccomp.Arg(*condition) for condition in conditions))

    for name in _HARMLESS_CALLS.split():
        allow(name)
    for name, flags in ("open", 1), ("openat", 2):
        # Early Landlock lets a read-only open truncate a file.
        allow(name, (flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(name, (flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
    for name, mode in ("mkdir", 1), ("mkdirat", 2):
        allow(name, (mode, seccomp.MASKED_EQ, 0o700, 0o700))  # the grader must be able to look in
    for command in _DUP_AND_FLAG_COMMANDS:
        allow("fcntl", (1, seccomp.EQ, command))
    allow("prlimit64", (0, seccomp.EQ, 0), (2, seccomp.EQ, 0))  # reading one's own limits
    allow("clone", (0, seccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # makes libc fall back on clone
    return rules

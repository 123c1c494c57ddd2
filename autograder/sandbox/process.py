"""One student process, and the limits on its time and its scratch folder."""

import os
import socket
import tempfile
import time
from pathlib import Path

import psutil

from autograder.sandbox import wire
from autograder.sandbox.warm import Sandbox, SandboxFault, remove_tree
from autograder.student.sources import SubmittedCode

TICK_SECONDS = 0.02
# A call is stopped only this far past its limit, so that one which needs about all of it passes.
GRACE = 1.25
# Sharing a core's caches with another worker can add to CPU time, by less than this factor.
CROWDING = 2
MAX_SCRATCH_BYTES = 64 * 2**20
MAX_SCRATCH_ENTRIES = 500


class OutOfTime(Exception):
    pass


class CloseCall(SandboxFault):
    """Code ran over its time on a crowded machine, and might not have done so alone."""


class OutOfDisk(Exception):
    pass


class Process:
    def __init__(self, sandbox: Sandbox, code: SubmittedCode) -> None:
        self.sandbox = sandbox
        try:
            self._scratch = Path(tempfile.mkdtemp(dir=sandbox.scratch))
        except OSError as error:
            raise SandboxFault(f"no scratch folder could be made ({error})") from error
        ours, theirs = socket.socketpair()
        with theirs:
            self.pid = sandbox.fork(theirs)
        self._exit_code: int | None = None
        self._usage: psutil.Process | None = None
        ours.settimeout(TICK_SECONDS)
        self.channel = wire.Channel(ours)
        try:
            self.channel.send(wire.Load(self._scratch.name, code))
            self.channel.receive()
        except EOFError as error:
            self.end()
            raise SandboxFault("a process could not be confined") from error

    @property
    def usage(self) -> psutil.Process:
        self._usage = self._usage or psutil.Process(self.pid)
        return self._usage

    def cpu_seconds(self) -> float:
        return sum(self.usage.cpu_times()[:2])

    def require_free_disk(self, after_error: bool = False) -> None:
        """A write that fails on a full disk is our fault, even if the code hides the error."""
        disk = os.statvfs(self.sandbox.scratch)
        needed = MAX_SCRATCH_BYTES if after_error else 2**16
        if disk.f_bavail * disk.f_frsize < needed or (disk.f_files and not disk.f_favail):
            raise SandboxFault(f"the disk that holds {self.sandbox.home.parent} is full")

    def check_disk(self) -> None:
        folders, entries, size = [str(self._scratch)], 0, 0
        while folders:
            try:
                with os.scandir(folders.pop()) as listing:
                    for entry in listing:
                        entries += 1
                        size += entry.stat(follow_symlinks=False).st_size
                        if entries > MAX_SCRATCH_ENTRIES or size > MAX_SCRATCH_BYTES:
                            raise OutOfDisk
                        if entry.is_dir(follow_symlinks=False):
                            folders.append(entry.path)
            except FileNotFoundError:
                continue  # removed while we looked
            except OSError as error:
                raise OutOfDisk from error

    def is_dying(self) -> bool:
        """Tell a process that died from one that only closed its channel."""
        meter = Meter(0.2, [self])
        try:
            while self.usage.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.001)
                meter.tick()
        except (OutOfTime, OutOfDisk):
            return False
        except (EOFError, psutil.NoSuchProcess):
            pass
        return True

    def end(self) -> int:
        if self._exit_code is None:
            self._exit_code = self.sandbox.end(self.pid)
            self.channel.connection.close()
            remove_tree(self._scratch)
        return self._exit_code


class Meter:
    """Counts CPU time and sleep, but not the wait for a core, so that load changes no grade."""

    def __init__(self, seconds: float, processes: list[Process]) -> None:
        self._seconds = seconds * GRACE
        self._stop_at = self._seconds * (CROWDING if processes[0].sandbox.crowded else 1)
        self.processes = processes
        self._last_tick = time.monotonic()
        self._cpu: dict[Process, float] = {}
        self._spent = 0.0
        self._traffic = False

    def note_traffic(self) -> None:
        self._traffic = True

    def tick(self) -> None:
        # Most calls end before the first tick, and so pay for no measurement.
        now = time.monotonic()
        if now - self._last_tick < TICK_SECONDS:
            return
        self._last_tick = now
        try:
            used = 0.0
            for process in self.processes:
                process.check_disk()
                cpu = process.cpu_seconds()
                used += cpu - self._cpu.get(process, cpu)
                self._cpu[process] = cpu
            idle = all(p.usage.status() == psutil.STATUS_SLEEPING for p in self.processes)
        except psutil.NoSuchProcess as error:
            raise EOFError from error
        # A process that has just written may be asleep only because it waits for the grader.
        self._spent += max(used, TICK_SECONDS if idle and not self._traffic else 0)
        self._traffic = False
        if self._spent > self._stop_at:
            raise OutOfTime

    def finish(self) -> None:
        if self._spent > self._seconds:
            raise CloseCall

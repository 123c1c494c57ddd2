"""Ends an endless loop without a signal or a second process, so that debuggers still work."""

import ctypes
import os
import sys
import threading
import time
from collections.abc import Callable

TICK = 0.05
PATIENCE = 3  # times the limit, for code that waits and so uses no CPU time
LAST_CHANCE = 2.0  # seconds


class Interruption(BaseException):
    """Raised inside the code that ran too long."""


def debugger_attached() -> bool:
    return sys.gettrace() is not None or "pydevd" in sys.modules


class Watchdog:
    """Watches the thread that made it. `last_words` says what was running, if all else fails."""

    def __init__(self, last_words: Callable[[], str]) -> None:
        self._last_words = last_words
        self._watched = ctypes.c_ulong(threading.get_ident())
        self._lock = threading.Lock()
        self._seconds: float | None = None
        self._started = self._waited = self._overdue = 0.0
        threading.Thread(target=self._watch, daemon=True).start()

    def start(self, seconds: float) -> None:
        with self._lock:
            self._seconds = None if debugger_attached() else seconds
            self._started, self._waited, self._overdue = time.process_time(), 0.0, 0.0

    def stop(self) -> None:
        with self._lock:
            self._seconds = None

    def _watch(self) -> None:
        while True:
            time.sleep(TICK)
            with self._lock:
                if self._seconds is not None:
                    self._tick(self._seconds)

    def _tick(self, seconds: float) -> None:
        # Counting ticks, not reading the clock, keeps a closed laptop lid from counting.
        self._waited += TICK
        if time.process_time() - self._started < seconds and self._waited < PATIENCE * seconds:
            return
        self._overdue += TICK
        if self._overdue < LAST_CHANCE:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                self._watched, ctypes.py_object(Interruption)
            )
            return
        # A long sleep cannot be interrupted, and a bare `except:` swallows the interruption.
        print(f"\n{self._last_words()}", file=sys.__stderr__, flush=True)
        _exit(1)


_exit = os._exit  # students' code runs with this name replaced

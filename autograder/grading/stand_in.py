"""Answers a student's call to a faulty helper with the reference.

The student chooses the arguments, so the reference runs in a confined process of its own, on
the student's clock. No solution enters the student's process.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from autograder.checking.values import TooLarge
from autograder.grading.student import with_arrays
from autograder.sandbox import wire
from autograder.sandbox.process import Meter
from autograder.sandbox.program import Program, Terms, builtin_types


class StandIn:
    def __init__(self, reference: Program, own_values: Mapping[str, Any]) -> None:
        self._reference = reference
        self._own_values = own_values  # something that each of the student's functions returned

    def __call__(self, call: wire.Call, meter: Meter) -> wire.Message:
        process = self._reference.start()
        if process not in meter.processes:
            meter.processes.append(process)
        args = [with_arrays(argument) for argument in call.args]
        keywords = {name: with_arrays(argument) for name, argument in call.keywords.items()}
        request = wire.Call(call.question, args, keywords, [], watched=False)
        reply = None
        try:
            reply = self._reference.exchange(request, meter, Terms(0))
        except EOFError:
            self._reference.ended()
        except (TooLarge, RecursionError):
            pass
        finally:
            if reply is None:
                meter.processes.remove(process)
                self._reference.close()
        if isinstance(reply, wire.Returned):
            reply.value = _in_the_form_of(self._own_values.get(call.question), reply.value)
            return reply
        if isinstance(reply, wire.Threw):
            return wire.Threw(builtin_types(reply), reply.text.partition(": ")[2], [])
        return wire.Threw(["ValueError"], f"{call.question} cannot take these arguments", [])


def _in_the_form_of(own: Any, value: Any) -> Any:
    """Callers were written for their own helper's lists or arrays, whichever it returns."""
    if isinstance(value, np.ndarray):
        return value.tolist() if isinstance(own, list) else value
    if isinstance(own, tuple | list) and isinstance(value, list) and len(own) == len(value):
        return list(map(_in_the_form_of, own, value))
    return with_arrays(value) if isinstance(own, np.ndarray) else value

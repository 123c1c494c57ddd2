"""Answers a student's call to a faulty helper with the reference.

The student chooses the arguments, so the reference runs in a confined process of its own, on
the student's clock. No solution enters the student's process.
"""

import operator
from collections.abc import Mapping
from typing import Any

import numpy as np

from autograder.checking import Question
from autograder.checking.caller import CallRules
from autograder.checking.failure import Raised
from autograder.checking.values import Garbled, TooLarge, decode, encode, in_the_form_of
from autograder.sandbox import wire
from autograder.sandbox.process import Meter
from autograder.sandbox.program import Program
from autograder.student.reply import Reply


class StandIn:
    """Serves one submission."""

    def __init__(self, reference: Program, questions: Mapping[str, Question]) -> None:
        self._reference, self._questions = reference, questions
        self.own_values: dict[str, Any] = {}  # what each of the student's functions last returned

    def answer(self, call: wire.Call, meter: Meter) -> Reply:
        process = self._reference.start()
        if process not in meter.processes:
            meter.processes.append(process)
        reply = None
        try:
            reply = self._reference.exchange(self._for_the_reference(call), meter, CallRules(0))
        except EOFError:
            self._reference.ended()
        except TooLarge:
            pass
        finally:
            if reply is None:
                meter.processes.remove(process)
                self._reference.close()
        if reply and not reply.reason:
            # Callers were written for their own helper's lists or arrays, whichever it returns.
            if isinstance(own := self.own_values.get(call.question), list | tuple | np.ndarray):
                reply.value = encode(in_the_form_of(own, decode(reply.value)), opaque=True)
            return Reply(reply.value, arguments=reply.arguments)
        if reply and reply.reason == "raised":
            classes = Raised(reply.classes, "", ()).types
            return Reply(reason="raised", classes=classes, text=reply.text.partition(": ")[2])
        text = f"{call.question} cannot take these arguments"
        return Reply(reason="raised", classes=["ValueError"], text=text)

    def _for_the_reference(self, call: wire.Call) -> wire.Call:
        """The call, with lists and arrays where the reference's first example has them."""
        args, keywords = decode(call.arguments), decode(call.keywords)
        if not (isinstance(args, tuple) and isinstance(keywords, dict)):
            raise Garbled
        example = self._questions[call.question].examples[0].args
        names = self._reference.code.questions[call.question].names
        models: dict[Any, Any] = dict(enumerate(example)) | dict(zip(names, example, strict=False))
        formed = tuple(in_the_form_of(models.get(n), value) for n, value in enumerate(args))
        if not keywords and all(map(operator.is_, formed, args)):
            return wire.Call(call.question, call.arguments, [], call.keywords)
        keywords = {n: in_the_form_of(models.get(n), value) for n, value in keywords.items()}
        return wire.Call(call.question, encode(formed), [], encode(keywords))

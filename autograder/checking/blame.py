"""The one rule of blame: each bug is charged once, to the question that holds it.

A question that calls a faulty one is tried with the reference answering that call, and as written
if that is not already perfect. The better try counts. On a laptop there is no reference to answer,
so a failing question waits for its faulty helpers.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from .caller import Callee, Caller, CallRules, MarkScheme
from .diagnose import Diagnosis, diagnose
from .evidence import Evidence
from .failure import Message

# The kinds of finding and the pitfalls that say that no real attempt is there.
NO_WORK = {"not-attempted", "blocked", "forbidden", "hard-coded"}


@dataclass(frozen=True)
class FollowThrough:
    """What decides whether the reference may answer one question's call to another."""

    expected_calls: Mapping[str, frozenset[str]]  # those that the reference makes itself
    tried: Callable[[str, str], bool]  # whether the code of a question and its helper is a real try


@dataclass
class Attempt:
    """One run of a question's tests."""

    rules: CallRules
    share: Fraction  # of the question's points
    failed: bool
    diagnoses: list[Diagnosis] = field(default_factory=list)

    @property
    def stood_in(self) -> frozenset[str]:
        """The questions that it called and the reference answered."""
        return self.rules.stand_ins & self.rules.entered


@dataclass
class Verdict:
    question: str
    attempt: Attempt  # the one that counts
    faulty_helpers: frozenset[str]
    diagnoses: list[Diagnosis] = field(default_factory=list)
    waits_for: list[str] = field(default_factory=list)  # helpers whose faults hide its own state
    recognised: bool = True  # it earned something, or its outputs are those of a named mistake
    no_work: bool = False  # it is unwritten, or borrows or memorises its answer

    @property
    def sound(self) -> bool:
        """Whether the function and all that it calls work as handed in."""
        return not self.attempt.failed and not self.faulty_helpers


class Marking:
    """Judges one submission on the public examples. The grader overrides how tests are run.

    `follow_through` is None where no reference can stand in.
    """

    def __init__(
        self,
        scheme: MarkScheme,
        callee: Callee,
        follow_through: FollowThrough | None,
    ) -> None:
        self.scheme, self._callee, self._follow_through = scheme, callee, follow_through
        self._calls: dict[str, set[str]] = {}  # has a key for each question that has been begun
        self.verdicts: dict[str, Verdict] = {}

    def verdict(self, question: str) -> Verdict:
        if question not in self.verdicts:
            self._calls[question] = set()
            attempt = self._best_attempt(question)
            faulty = frozenset(filter(self._is_faulty, attempt.rules.entered))
            verdict = Verdict(question, attempt, faulty)
            if attempt.failed:
                self._explain(verdict)
            self.verdicts[question] = verdict
        return self.verdicts[question]

    def root_causes(self, helpers: Iterable[str]) -> list[str]:
        """The questions to fix, so that these helpers work."""
        faulty = _reachable(helpers, lambda helper: self.verdicts[helper].faulty_helpers)
        return [q for q in self.scheme.terms if q in faulty and self.verdicts[q].attempt.failed]

    def _run_tests(self, question: str, rules: CallRules) -> Attempt:
        candidate = Caller(self.scheme, self._callee, rules).candidate(question)
        diagnoses = diagnose(self.scheme.questions[question], candidate)
        share = min((Fraction(found.credit) for found in diagnoses), default=Fraction(1))
        return Attempt(rules, share, bool(diagnoses), diagnoses)

    def _diagnose(self, question: str, attempt: Attempt, rules: CallRules) -> list[Diagnosis]:
        if self._follow_through is None or rules.stand_ins == attempt.rules.stand_ins:
            return attempt.diagnoses
        return self._run_tests(question, rules).diagnoses

    def _best_attempt(self, question: str) -> Attempt:
        attempts: list[Attempt] = []
        allowed = self._allowed_stand_ins(question)
        # A stand-in can lead the code on to another faulty helper, so go on until none is new.
        while not attempts or attempts[-1].stood_in < allowed & attempts[-1].rules.entered:
            attempts.append(self._attempt(question, allowed))
            allowed = self._allowed_stand_ins(question)
            if not attempts[-1].failed:
                break
        attempts = [attempt for attempt in attempts if attempt.stood_in <= allowed]
        # Two bugs can cancel, and then the code is better off as written.
        if all(attempt.failed and attempt.stood_in for attempt in attempts):
            attempts.append(self._attempt(question, frozenset()))
        return max(attempts, key=lambda a: (a.share, not a.failed, len(a.stood_in)))

    def _attempt(self, question: str, stand_ins: frozenset[str]) -> Attempt:
        rules = CallRules(self.scheme.terms[question].seconds, stand_ins)
        attempt = self._run_tests(question, rules)
        rules.entered.discard(question)
        self._calls[question] |= rules.entered
        for helper in sorted(rules.entered):
            if helper not in self._calls:
                self.verdict(helper)
        return attempt

    def _allowed_stand_ins(self, question: str) -> frozenset[str]:
        if (rule := self._follow_through) is None or self._in_cycle(question):
            return frozenset()

        def qualifies(helper: Verdict) -> bool:
            # A wrapper around an empty function must not earn that function's points.
            if helper.question in rule.expected_calls.get(question, ()) or helper.recognised:
                return True
            return not helper.no_work and rule.tried(question, helper.question)

        faulty = (verdict for verdict in self.verdicts.values() if not verdict.sound)
        return frozenset(verdict.question for verdict in faulty if qualifies(verdict))

    def _explain(self, verdict: Verdict) -> None:
        """Diagnose with every faulty helper replaced, so that only its own faults are named."""
        question, attempt = verdict.question, verdict.attempt
        allowed, entered = self._allowed_stand_ins(question), attempt.rules.entered
        being_marked = set(self._calls) - set(self.verdicts) - {question}
        faulty = being_marked | set(filter(self._is_faulty, self.verdicts))
        blockers = sorted((faulty - allowed) & entered)
        as_written = not attempt.stood_in and allowed & entered
        rules = CallRules(attempt.rules.seconds, frozenset(blockers if as_written else faulty))
        found = verdict.diagnoses = self._diagnose(question, attempt, rules)
        verdict.recognised = attempt.share > 0 or any(
            d.reproduced and d.pitfall not in (*NO_WORK, "missing-return") for d in found
        )
        in_cycle = self._in_cycle(question)
        # Without stand-ins, a fault that the examples show may be the helper's.
        own_fault = in_cycle if self._follow_through is None else any(d.trial for d in found)
        if blockers and not own_fault:
            verdict.diagnoses = [_blocked(blockers, in_cycle)]
            verdict.waits_for = [] if in_cycle else blockers
        verdict.no_work = any({d.kind, d.pitfall} & NO_WORK for d in verdict.diagnoses)

    def _is_faulty(self, question: str) -> bool:
        return question in self.verdicts and not self.verdicts[question].sound

    def _in_cycle(self, question: str) -> bool:
        return question in _reachable(self._calls[question], lambda q: self._calls.get(q, ()))


def _blocked(blockers: list[str], in_cycle: bool) -> Diagnosis:
    names = " and ".join(blockers)
    seen = (
        f"This function and {names} call each other in a circle, so neither does the work. "
        "Write one of them out."
        if in_cycle
        else f"This function leaves its work to {names}, which does not work yet. Fix that first."
    )
    return Diagnosis("blocked", Message(seen), Evidence())


def _reachable(starts: Iterable[str], callees: Callable[[str], Iterable[str]]) -> set[str]:
    reached: set[str] = set()
    waiting = list(starts)
    while waiting:
        if (question := waiting.pop()) not in reached:
            reached.add(question)
            waiting += callees(question)
    return reached

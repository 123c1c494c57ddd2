"""Zips what a student hands in."""

import zipfile
from collections.abc import Iterator

from autograder.checking.failure import Missing
from autograder.local.kit import Kit, Refused
from autograder.local.report import wrap
from autograder.local.verdicts import PASSED, Checker, Verdict

ZIP = "submission.zip"


def pack(kit: Kit, options: list[str]) -> int:
    if options not in ([], ["--force"]):
        raise Refused("pack takes no names: it always zips all of your work.")
    checker = Checker(kit)
    verdicts = [checker.verdict(question) for question in kit.graded]
    files = {name: (kit.folder / name).read_bytes() for name in checker.work.sources}
    faults = list(dict.fromkeys(_faults(checker, verdicts)))
    for name in kit.recording.notebooks:
        if (kit.folder / name).is_file():
            files[name] = (kit.folder / name).read_bytes()
        else:
            faults.append(f"There is no file {name}, which holds your written answers.")
    for fault in faults:
        print(wrap(fault, "- ", "  "))
    if faults and not options:
        old = f" The {ZIP} here is an older one." if (kit.folder / ZIP).exists() else ""
        print(wrap(f"Nothing was packed.{old} Put that right, or pack what there is with:"))
        print("python check.py pack --force")
        return 1
    with zipfile.ZipFile(kit.folder / ZIP, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    passed = sum(verdict.state == PASSED for verdict in verdicts)
    print(wrap(f"Packed {', '.join(files)}."))
    print(f"Public tests passed: {passed} of {len(verdicts)}. Hidden tests decide the grade.")
    print(f"Hand in {kit.folder / ZIP}")
    return 0


def _faults(checker: Checker, verdicts: list[Verdict]) -> Iterator[str]:
    """Slips that cost a whole file or function. A wrong answer may be handed in."""
    for verdict in verdicts:
        for found in verdict.diagnoses:
            if isinstance(found.trial.outcome, Missing):
                yield found.trial.outcome.seen
    answers = [f"{module}.py" for module in checker.kit.modules]
    for problem in checker.work.loader.problems:
        if problem.fatal and problem.path not in answers:
            yield f"Python cannot read {problem.path}. {problem.text}"

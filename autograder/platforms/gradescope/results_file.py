"""The content of results.json. Only `hidden_tests` may depend on a hidden input."""

from typing import Any

from autograder.grading.results import Result
from autograder.reports.text import NOT_FINAL, findings_text, follow_through, points, verdict

Json = dict[str, Any]
UNFINISHED = (
    "The grader did not finish, so this 0 is not a final grade. If your code is very slow or "
    "holds a lot of memory, fix that and submit again. Otherwise tell the course staff."
)


def public_test(question: str, passed: bool, report: str) -> Json:
    return {
        "name": f"Public: {question}",
        "status": "passed" if passed else "failed",
        "output": report,
        "visibility": "visible",
    }


def hidden_tests(result: Result) -> list[Json]:
    return [
        {
            "name": question.id,
            "score": question.score,
            "max_score": question.max_score,
            "status": "passed" if verdict(question) == "right" else "failed",
            "output": f"{follow_through(question)}\n{findings_text(result, question.id)}".strip(),
            "visibility": "after_published",
        }
        for question in result.questions
    ]


def finished(result: Result, public: list[Json]) -> Json:
    passed = sum(test["status"] == "passed" for test in public)
    summary = (
        f"{passed} of {len(public)} functions pass their public tests. That is not your grade: "
        f"all {points(result.max_score)} autograded points come from hidden tests, which you "
        "will see when grades are published."
    )
    lines = [NOT_FINAL] if result.status != "graded" else []
    output = "\n\n".join([*lines, summary, *result.notes])
    return _results(result.status, result.score, output, public + hidden_tests(result))


def unfinished(public: list[Json]) -> Json:
    return _results("unfinished", 0, UNFINISHED, public)


def refused(reason: str) -> Json:
    return _results("refused", 0, f"Nothing was graded. {reason}\nFix that and submit again.", [])


def _results(status: str, score: float, output: str, tests: list[Json]) -> Json:
    return {
        "score": score,
        "output": output,
        # The default format renders HTML, and these texts quote the student's.
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": {"status": status},
        "tests": tests,
    }

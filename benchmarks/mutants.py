"""Mutation testing: grades every mutant of the reference, and lists those that keep full marks.

pip install '.[benchmark]' && python benchmarks/mutants.py ASSIGNMENT
"""

import difflib
import sys
from collections.abc import Iterator

from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

from autograder.course import Assignment, find_course
from autograder.grading.classroom import grade_class
from autograder.grading.grader import open_grader
from autograder.intake.submission import Submission


def mutants(assignment: Assignment) -> Iterator[Submission]:
    """Each is named by the line that it changes. Only lines inside solution fences count."""
    sources = assignment.reference_sources()
    operators = [get_operator(name) for name in sorted(operator_names())]
    for file, source in sources.items():
        text = source.decode()
        nodes = list(ast_nodes(get_ast(text)))
        for operator in (kind() for kind in operators if not kind.arguments()):
            places = [place for node in nodes for place in operator.mutation_positions(node)]
            for occurrence, ((line, _), _) in enumerate(places):
                above = "\n".join(text.splitlines()[:line])
                if above.count("### BEGIN") > above.count("### END"):
                    mutant = mutate_code(text, operator, occurrence)
                    changes = difflib.ndiff(text.splitlines(), mutant.splitlines())
                    new = " ".join(c[1:].strip() for c in changes if c.startswith("+"))
                    yield Submission(f"{file}:{line}: {new}", sources | {file: mutant.encode()})


def main() -> None:
    assignment = find_course().assignment(sys.argv[1])
    distinct = {mutant.student: mutant for mutant in mutants(assignment)}
    survivors = []
    with open_grader(assignment) as grader:
        for result, trace in grade_class(grader, distinct.values(), jobs=2):
            if result.status != "graded":
                print(f"STAFF ERROR {result.student}\n{trace}")
            elif result.score == result.max_score:
                survivors.append(result.student)
    print(*sorted(survivors), sep="\n")
    print(f"{len(survivors)} of {len(distinct)} mutants keep full marks.")


if __name__ == "__main__":
    main()

"""Runs student code in confined processes, and brings back plain values.

Grader's side: `warm` (starts processes), `process` (one process and its limits), `program`
(one submission, across restarts), `stand_in`. Student's side: `zygote`, `confine`, `server`.
`wire` is the language between the two.
"""

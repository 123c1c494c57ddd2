"""Runs student code in confined processes, and brings back plain values.

Grader's side: `warm` (starts processes), `process` (one process and its limits), `program`
(one submission, across restarts). Student's side: `zygote`, `confine`, `runtime`.
`wire` is the language between the two.
"""

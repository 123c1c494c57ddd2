"""Loads and calls a submission, in the sandbox and on a student's laptop alike.

`runner` makes the calls, with `loader` and `importer` behind it, and `reply` turns what came of one
into an answer. `local` is the check that students run. This package ships to students, so it
imports only numpy, the standard library and `checking`.
"""

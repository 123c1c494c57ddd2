"""Loads and calls a submission's functions, in the sandbox and on a student's laptop alike.

This package ships to students, so it imports only numpy, the standard library and `checking`.
"""

"""Turns a submission into a result.

`key` loads an assignment's secrets, `suite` runs its hidden tests through `plugin`, `marking`
grades one submission, and `classroom` grades many at once.
"""

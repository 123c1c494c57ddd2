class UserError(Exception):
    """Something that the person at the keyboard can fix. Shown without a traceback."""

"""Gradescope. `download` reads its export, `package` writes a zip, and the rest runs inside it."""

"""An assignment as a Gradescope autograder. `bundle` writes the zip; the rest runs inside it."""

"""An assignment as an nbgrader course. Only `course` can be imported without nbgrader."""

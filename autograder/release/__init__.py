"""Makes the students' folder, with its handout and lab, and proves that it holds no secret."""

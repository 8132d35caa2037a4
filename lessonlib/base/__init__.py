"""Not the syllabus, but what it stands on: scikit-learn's conventions, checks and an index."""

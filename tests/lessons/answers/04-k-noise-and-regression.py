"""Worked without lessonlib."""

ANSWERS = {
    "hide-one": """
        votes = 1, 1, 0, 2, 2, 2, 2
        correct = 5  # all but Cho and Dev
        accuracy = 0.71
    """,
    "mean": """
        d_a = 28
        d_b = 13
        d_c = 6
        d_d = 12
        d_e = 32
        neighbours = C, D, B
        prediction = 943.3
    """,
    "weighted": """
        d_a = 20
        d_b = 5
        d_c = 2
        d_d = 20
        d_e = 40
        neighbours = C, B
        weights = 0.5, 0.2
        prediction = (450 + 156) / 0.7
    """,
}

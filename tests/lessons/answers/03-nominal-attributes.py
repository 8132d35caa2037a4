"""Worked without lessonlib."""

ANSWERS = {
    "numbered": """
        d_ana = 0/4 + 4/10
        d_ben = 0.35
        d_cho = 0.75
        d_dev = 0.8
        d_eva = 0.45
        neighbours = Ben, Ana, Eva
        prediction = No
    """,
    "terms": """
        terms_rachel = 0, 70/200, 1/4
        terms_tom = 1, 0.25, 0.5
        d_rachel = 0.6
        d_tom = 1.75
        nearest = Rachel
    """,
    "named": """
        d_ana = 0.4
        d_ben = 1.1
        d_cho = 1
        d_dev = 1.3
        d_eva = 1.2
        neighbours = Ana, Cho, Ben
        prediction = Yes
    """,
}

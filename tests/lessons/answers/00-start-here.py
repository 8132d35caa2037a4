"""Worked without lessonlib, and typed in several of the forms that the lesson allows."""

ANSWERS = {
    "first": """
        differences = 6, 8
        squares = 6² + 8^2
        euclidean = sqrt(squares)
        manhattan = 14
    """,
    "forms": """
        d_ana = 20
        d_ben = 42 - 31
        d_cho = abs(38 - 42)
        d_dev = 13,0
        neighbours = [ben; Dev; CHO]
        prediction = "Tea"
    """,
}

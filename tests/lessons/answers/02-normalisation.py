"""Worked without lessonlib."""

ANSWERS = {
    "by-max": """
        d_a = sqrt(0.05^2 + 0.6^2)
        d_b = 0.403
        d_c = 0.15
        d_d = 0.539
        d_e = 0.283
        neighbours = C, E, B
        prediction = taken
    """,
    "min-max": """
        minima = 600, 1
        ranges = 1400, 4
        row_scaled = 0.357, 0.25
        new_scaled = 1.25, 0.75
        distance = 1.023
    """,
    "z-score": """
        means = 1180, 3
        deviations = sqrt(1108000/5), 1.41
        row_scaled = -0.17, -0.71
        new_scaled = 2.49, 0.71
        distance = 3.01
    """,
}


def my_minmax(value, column):
    return (value - min(column)) / (max(column) - min(column) or 1)

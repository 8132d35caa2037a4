"""Answers to lesson 9, worked out without lessonlib."""

ANSWERS = {
    "sse": """
        mean_above = 72
        mean_below = 192/4
        mean_all = 336/6
        sse_above = 16 + 16
        sse_below = 36 + 4 + 4 + 36
        sse_all = 196 + 36 + 100 + 4 + 144 + 400
        reduction = 768
    """,
    "chi": """
        expected = 12, 8, 18, 12
        chi_square = 16/12 + 16/8 + 16/18 + 16/12
        significant = yes
    """,
    "merge": """
        expected_front_middle = 10, 10, 10, 10
        expected_front_back = 12.8, 7.2, 19.2, 10.8
        expected_middle_back = 9.6, 10.4, 14.4, 15.6
        chi_front_middle = 4 * 16/10
        chi_front_back = 1.44 * (1/12.8 + 1/7.2 + 1/19.2 + 1/10.8)
        chi_middle_back = 12.96 * (1/9.6 + 1/10.4 + 1/14.4 + 1/15.6)
        merge = front and back
    """,
}


def my_chi_square(table):
    rows, total = sum(map(sum, table)), 0
    for branch in table:
        for column, observed in enumerate(branch):
            expected = sum(branch) * sum(other[column] for other in table) / rows
            total += (observed - expected) ** 2 / expected
    return total

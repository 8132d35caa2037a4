"""Worked without lessonlib."""

ANSWERS = {
    "distance": """
        differences = 34, 130, 3
        squares = 1156 + 16900 + 9
        euclidean = 134.41
        manhattan = 167
    """,
    "priya": """
        d_john = sqrt(169 + 7225 + 0)
        d_rachel = 74.68
        d_hannah = 81.42
        d_tom = 51.23
        d_nellie = 83.25
        neighbours = Tom, Rachel, Hannah
        prediction = No
    """,
    "fruit": """
        d_a = 1
        d_b = 3
        d_c = 4
        d_d = 2 + 3
        d_e = 4 + 2
        neighbours = A, B, C
        prediction = tomato
    """,
}


def my_knn(rows, labels, new, k):
    from math import dist

    order = sorted(range(len(rows)), key=lambda at: dist(rows[at], new))
    votes = [labels[at] for at in order[:k]]
    return max(votes, key=votes.count)

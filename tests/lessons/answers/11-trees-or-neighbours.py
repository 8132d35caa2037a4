"""Answers to lesson 11, worked out without lessonlib."""

ANSWERS = {
    "tree": """
        leaf_john = 1
        leaf_rachel = 2
        leaf_hannah = 3
        leaf_tom = 3
        leaf_nellie = 1
        wrong = 1
    """,
    "neighbours": """
        d_john = 6 + 10 + 0
        d_rachel = 19 + 5 + 1
        d_hannah = 22 + 155 + 2
        d_tom = 18 + 125 + 2
        d_nellie = 16 + 5 + 1
        neighbours = John, Nellie, Rachel
        prediction = Yes
    """,
    "cost": """
        knn_stored = 45000
        knn_work = 5000 * 8
        leaves = 64
        tree_stored = 63 * 2 + 64
        tree_work = 6
    """,
}

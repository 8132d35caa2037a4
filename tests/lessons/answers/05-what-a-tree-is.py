"""Answers to lesson 5, worked out without lessonlib."""

ANSWERS = {
    "follow": """
        leaf_ana = 1
        leaf_ben = 2
        leaf_cho = leaf 4
        leaf_dev = 3
        leaf_eva = 1
        wrong = 1
    """,
    "root": """
        coffee_counts_no = 2, 5
        coffee_counts_yes = 3, 2
        coffee_wrong = 2 + 2
        revised_counts_no = 0, 5
        revised_counts_yes = 5, 2
        revised_wrong = 0 + 2
        slept_counts_no = 1, 4
        slept_counts_yes = 4, 3
        slept_wrong = 1 + 3
        best = revised
    """,
    "again": """
        coffee_counts_no = 2, 2
        coffee_counts_yes = 3, 0
        coffee_wrong = 2
        slept_counts_no = 1, 2
        slept_counts_yes = 4, 0
        slept_wrong = 1
        best = slept
    """,
}

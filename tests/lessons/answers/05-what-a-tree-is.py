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
        coffee_counts_no = 5, 2
        coffee_counts_yes = 2, 3
        coffee_wrong = 2 + 2
        revised_counts_no = 5, 0
        revised_counts_yes = 2, 5
        revised_wrong = 0 + 2
        slept_counts_no = 4, 1
        slept_counts_yes = 3, 4
        slept_wrong = 1 + 3
        best = revised
    """,
    "again": """
        coffee_counts_no = 2, 2
        coffee_counts_yes = 0, 3
        coffee_wrong = 2
        slept_counts_no = 2, 1
        slept_counts_yes = 0, 4
        slept_wrong = 1
        best = slept
    """,
}

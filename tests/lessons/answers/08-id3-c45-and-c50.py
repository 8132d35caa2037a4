"""Answers to lesson 8, worked out without lessonlib."""

ANSWERS = {
    "ratio": """
        counts_hot = 2, 2
        counts_mild = 4, 2
        counts_cool = 3, 1
        entropy_parent = -9/14 * log2(9/14) - 5/14 * log2(5/14)
        entropy_hot = 1
        entropy_mild = 0.918
        entropy_cool = 0.811
        weighted = 4/14 * 1 + 6/14 * 0.918 + 4/14 * 0.811
        gain = 0.940 - 0.911
        split_info = 1.557
        ratio = 0.019
    """,
    "missing": """
        pieces = 10/50, 10/50, 30/50
        leaf_shares = 1, 0.75, 0.2
        p_pass = 0.2 + 0.15 + 0.12
        prediction = fail
    """,
    "boost": """
        moved = (26 - 6)/4
        wrong_row = 1 + 5/6
        right_row = 21/26
    """,
}

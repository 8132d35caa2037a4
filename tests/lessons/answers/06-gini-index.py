ANSWERS = {
    "gini-d": """
        counts_above = 0, 5
        counts_below = 8, 3
        gini_above = 0
        gini_below = 0.3966   # as on the slide: cut off
        weighted = 3/11
    """,
    "gini-root": """
        b_counts_above = 8, 4
        b_counts_below = 0, 4
        b_gini_above = 4/9
        b_gini_below = 0
        b_weighted = 0.333
        c_counts_above = 0, 6
        c_counts_below = 8, 2
        c_gini_above = 0
        c_gini_below = 0.32
        c_weighted = 0.2
        root = C
    """,
    "gini-again": """
        counts_above = 5, 1
        counts_below = 3, 1
        gini_above = 1 - (5/6)^2 - (1/6)^2
        gini_below = 0.375
        weighted = 19/60
    """,
}


def my_gini(counts):
    n = sum(counts)
    return sum(count * (n - count) for count in counts) / n**2

from math import log2

ANSWERS = {
    "gain-c": """
        counts_above = 0, 6
        counts_below = 8, 2
        entropy_parent = 1
        entropy_above = 0
        entropy_below = -0.8*log2(0.8) - 0.2*log2(0.2)
        weighted = 10/16 * entropy_below
        gain = 0.549
    """,
    "gain-b": """
        counts_above = 8, 4
        counts_below = 0, 4
        entropy_parent = 1
        entropy_above = log2(3) - 2/3
        entropy_below = 0
        weighted = 0.689
        gain = 0.311
    """,
    "gain-outlook": """
        counts_sunny = 2, 3
        counts_overcast = 4, 0
        counts_rainy = 3, 2
        entropy_parent = 0.940
        entropy_sunny = 0.971
        entropy_overcast = 0
        entropy_rainy = 0.971
        weighted = 0.694
        gain = 0.246   # as in Quinlan (1986)
    """,
}


def my_entropy(counts):
    n = sum(counts)
    return log2(n) - sum(count * log2(count) for count in counts if count) / n

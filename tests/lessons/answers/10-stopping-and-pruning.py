"""Answers to lesson 10, worked out without lessonlib."""

ANSWERS = {
    "xor": """
        counts_down = 3, 2
        counts_up = 3, 2
        gini_down = 1 - (3/5)^2 - (2/5)^2
        gini_up = 0.48
        weighted = 0.48
        gini_parent = 1 - 0.36 - 0.16
        improvement = 0
        decision = stop
    """,
    "cheapest": """
        cost_a = 1 + 13.5
        cost_b = 13
        cost_c = 14.5
        cost_d = 25.5
        cheapest = B
    """,
    "weakest": """
        errors_a = 29, 7
        errors_b = 8, 3
        errors_c = 7, 4
        errors_d = 6, 3
        alpha_a = 22/4
        alpha_b = 5
        alpha_c = 3/2
        alpha_d = 3
        weakest = C
    """,
}

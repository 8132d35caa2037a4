"""Wrong ways to work, each a change to the made-up student's method. All are model-written."""

from collections import Counter
from math import log, log2, log10, prod, sqrt
from statistics import fmean, median, pstdev, pvariance, stdev

from tests.exercises.paper import METHOD as RIGHT
from tests.exercises.paper import dot, shares

gini, entropy, weighted = RIGHT["gini"], RIGHT["entropy"], RIGHT["weighted"]


def terms(counts, log=log2):
    return [-p * log(p) for p in shares(counts) if p]


def sizes(split):
    return [*map(sum, split)]


def totals(split):
    return [*map(sum, zip(*split, strict=True))]


def spread(scaling, wrong):
    return "spread", RIGHT["spread"] | {scaling: wrong}


def centre(scaling, wrong):
    return "centre", RIGHT["centre"] | {scaling: wrong}


def asked(scaling, wrong):
    return "scaling", lambda found: wrong if found == scaling else found


def cells(term):
    return "chi", lambda pairs: sum(term(o, e) for o, e in pairs)


# The marker was written with these in mind. Each title starts with the IDs that would be true.
FORESEEN = {
    "NO_ROOT": ("root", float),
    "NOT_SQUARED_DIFFERENCES": ("squares", sum),
    "SUM_SQUARED NOT_SQUARED_DIFFERENCES": ("squares", lambda gaps: sum(gaps) ** 2),
    "COLUMN_LEFT_OUT of the squares": ("squares", lambda gaps: dot(gaps[:-1], gaps[:-1])),
    "COLUMN_LEFT_OUT of the sum": ("manhattan", lambda gaps: sum(gaps[:-1])),
    "SQUARED_DIFFERENCES": ("manhattan", lambda gaps: sqrt(dot(gaps, gaps))),
    "TERMS_AVERAGED": ("manhattan", fmean),
    "SIGNS_KEPT SIGNS_CANCEL": ("difference", lambda a, b: a - b),
    "SIGNS_KEPT SIGNS_CANCEL the other way": ("difference", lambda a, b: b - a),
    "MATCH_REVERSED RIGHT_FOR_WRONG": ("mismatch", lambda a, b: int(a == b)),
    "FARTHEST HIGHEST_GINI MOST_ERRORS MOST_DIFFERENT STRONGEST_LINK DEAREST": (
        "lowest",
        RIGHT["highest"],
    ),
    "LOWEST_GAIN LESS_LIKELY": ("highest", RIGHT["lowest"]),
    "NOT_NORMALISED": ("scaling", lambda _: "raw"),
    "MAX_FOR_MINMAX": asked("min-max", "max"),
    "OTHER_SCALING: min-max for ÷ max": asked("max", "min-max"),
    "OTHER_SCALING: z-scores for min-max": asked("min-max", "z-score"),
    "RANGE_INCLUDES_NEW": ("training", lambda rows, new: [*rows, new]),
    "SAMPLE_DEVIATION": spread("z-score", stdev),
    "VARIANCE": spread("z-score", pvariance),
    "MEAN_DEVIATION": spread("z-score", lambda xs: fmean(abs(x - fmean(xs)) for x in xs)),
    "MAX_FOR_MINMAX: the maximum for the range": spread("min-max", max),
    "MEDIAN for a column's mean": centre("z-score", median),
    "ORIGIN_KEPT": ("place", lambda x, centre, spread: x / spread),
    "NOT_DIVIDED NOT_NORMALISED": ("place", lambda x, centre, spread: x - centre),
    "SIGNS_DROPPED": ("place", lambda x, centre, spread: abs(x - centre) / spread),
    "OUTVOTED": ("vote", lambda near, everyone: Counter(near).most_common()[-1][0]),
    "ALL_ROWS_AVERAGED": ("predict", lambda near, everyone, gaps: fmean(everyone)),
    "SUM_FOR_MEAN": ("predict", lambda near, everyone, gaps: sum(near)),
    "MEDIAN": ("predict", lambda near, everyone, gaps: median(near)),
    "UPSIDE_DOWN weights": ("weight", float),
    "SQUARE of the weights": ("weight", lambda d: 1 / d**2),
    "EQUAL_VOTES": ("blend", lambda weights, values: fmean(values)),
    "WEIGHTS_NOT_SUMMED": ("blend", dot),
    "OVER_K": ("blend", lambda weights, values: dot(weights, values) / len(values)),
    "OWN_VOTE": ("others", lambda row, rows: rows),
    "COMPLEMENT of a share": ("share", lambda part, whole: 1 - part / whole),
    "DECIMAL_POINT: a percentage": ("share", lambda part, whole: 100 * part / whole),
    "STRICT_THRESHOLD ON_THE_THRESHOLD": (
        "holds",
        lambda sign, x, cut: RIGHT["holds"](sign, x, cut) != (x == cut),
    ),
    "LINES_SWAPPED": ("branches", lambda split: split[::-1]),
    "CLASSES_SWAPPED": ("tally", lambda labels, classes: [*map(labels.count, classes[::-1])]),
    "SHARES_FOR_COUNTS": ("tally", lambda labels, classes: shares([*map(labels.count, classes)])),
    "NO_ONE_MINUS": ("gini", lambda c, n: 1 - gini(c, n)),
    "NOT_SQUARED_PROPORTIONS": ("gini", lambda c, n: 0),
    "PARENT_TOTAL": ("gini", lambda c, n: 1 - sum((x / n) ** 2 for x in c)),
    "ENTROPY_FOR_GINI": ("gini", entropy),
    "ERROR_FOR_IMPURITY": ("gini", lambda c, n: min(shares(c))),
    "SQUARE_DROPPED": ("gini", lambda c, n: gini(c, n) + shares(c)[-1] ** 2),
    "TERM_SIGN in Gini": ("gini", lambda c, n: gini(c, n) + 2 * shares(c)[-1] ** 2),
    "DECIMAL_POINT in Gini": ("gini", lambda c, n: gini(c, n) / 10),
    "OUT_OF_RANGE: counts for shares": ("gini", lambda c, n: 1 - dot(c, c)),
    "GINI_FOR_ENTROPY": ("entropy", gini),
    "LOG_BASE_10": ("entropy", lambda c, n: sum(terms(c, log10))),
    "LOG_BASE_E": ("entropy", lambda c, n: sum(terms(c, log))),
    "SIGN_LOST": ("entropy", lambda c, n: -entropy(c, n)),
    "TERM_DROPPED": ("entropy", lambda c, n: sum(terms(c)[:-1])),
    "TERM_SIGN in entropy": ("entropy", lambda c, n: entropy(c, n) - 2 * terms(c)[-1]),
    "LOGS_NOT_WEIGHTED": ("entropy", lambda c, n: -sum(log2(p) for p in shares(c) if p)),
    "PLAIN_AVERAGE EQUAL_PIECES": ("weighted", lambda split, values, n: fmean(values)),
    "BRANCHES_SUMMED": ("weighted", lambda split, values, n: sum(values)),
    "WEIGHTS_SWAPPED": ("weighted", lambda split, values, n: weighted(split[::-1], values, n)),
    "ROWS_FOR_SHARES": ("weighted", lambda split, values, n: dot(sizes(split), values)),
    "WHOLE_TABLE": ("weighted", lambda split, values, n: dot(sizes(split), values) / n),
    "WRONG_SIGN: gain reversed": ("gain", lambda before, after: after - before),
    "WRONG_OPERATION: gain multiplied": ("gain", lambda before, after: before * after),
    "WRONG_OPERATION: gain added": ("gain", lambda before, after: before + after),
    "ENTROPY_FOR_GAIN COPIED": ("gain", lambda before, after: after),
    "PARENT_IS_ONE": ("gain", lambda before, after: 1 - after),
    "RATIO_OVER_PARENT for split information": ("sizes", totals),
    "EQUAL_BRANCHES": ("sizes", lambda split: [1] * len(split)),
    "UPSIDE_DOWN WRONG_OPERATION": ("ratio", lambda gain, bits, *_: bits / gain),
    "WRONG_OPERATION: ratio multiplied": ("ratio", lambda gain, bits, *_: gain * bits),
    "RATIO_OVER_PARENT": ("ratio", lambda gain, bits, parent, _: gain / parent),
    "SMALLER_BRANCH": ("subset", lambda larger, smaller: smaller),
    "COPIED from the root": ("subset", lambda larger, smaller: larger + smaller),
    "RIGHT_FOR_WRONG MAJORITY_COUNTED": ("errors", max),
    "UNIFORM_EXPECTED": ("expected", lambda split, _: [fmean(r) for r in split for _ in r]),
    "OBSERVED_FOR_EXPECTED": ("expected", lambda split, _: sum(split, [])),
    "EXPECTED_FROM_ALL": (
        "expected",
        lambda split, whole: [n * p for n in sizes(split) for p in shares(totals(whole))],
    ),
    "YATES": cells(lambda o, e: (abs(o - e) - 0.5) ** 2 / e),
    "OVER_OBSERVED": cells(lambda o, e: (o - e) ** 2 / o),
    "GAPS_NOT_SQUARED": cells(lambda o, e: abs(o - e) / e),
    "GAPS_NOT_DIVIDED": cells(lambda o, e: (o - e) ** 2),
    "CELLS_LEFT_OUT": ("chi", lambda pairs: RIGHT["chi"](pairs[::2])),
    "COMPARISON_REVERSED": ("exceeds", lambda a, b: a < b),
    "SUM_FOR_MEAN of a branch": ("mean", sum),
    "ERRORS_NOT_SQUARED": ("sse", lambda ys, mean, _: sum(abs(y - mean) for y in ys)),
    "MEAN_FOR_SUM": ("sse", lambda ys, mean, _: fmean((y - mean) ** 2 for y in ys)),
    "OTHER_MEAN": ("sse", lambda ys, _, overall: sum((y - overall) ** 2 for y in ys)),
    "ERROR_LEFT": ("reduction", lambda whole, parts, n: sum(parts)),
    "SUMS_WEIGHTED": ("reduction", lambda whole, parts, n: whole - dot(shares(n), parts)),
    "ALL_LEAVES": ("alpha", lambda pruned, kept, leaves, _: (pruned - kept) / leaves),
    "NOT_PER_LEAF": ("alpha", lambda pruned, kept, leaves, _: pruned - kept),
    "WRONG_SIGN of α": ("alpha", lambda pruned, kept, leaves, _: (kept - pruned) / (leaves - 1)),
    "SPLITS_CHARGED": ("cost", lambda errors, alpha, leaves: errors + alpha * (leaves - 1)),
    "ERRORS_CHARGED": ("cost", lambda errors, alpha, leaves: leaves + alpha * errors),
    "NO_PRICE": ("cost", lambda errors, alpha, leaves: errors + leaves),
    "HALF_MOVED": ("moved", lambda right, wrong: (right - wrong) / 2),
    "CHANGE_FOR_WEIGHT": ("reweight", lambda change, rows: abs(change) / rows),
    "CLASS_NOT_STORED": ("stored", lambda rows, columns: rows * columns),
    "LEVELS_ADDED": ("leaves", lambda depth: 2 * depth),
}

# The marker was adapted to most of these, and to most of the next set.
LESS_COMMON = {
    "differences doubled, not squared": ("squares", lambda gaps: 2 * sum(gaps)),
    "only the last difference squared": ("squares", lambda gaps: sum(gaps[:-1]) + gaps[-1] ** 2),
    "squares averaged": ("squares", lambda gaps: dot(gaps, gaps) / len(gaps)),
    "halved, not rooted": ("root", lambda x: x / 2),
    "the largest difference": ("manhattan", max),
    "the root of the Manhattan distance": ("manhattan", lambda gaps: sqrt(abs(sum(gaps)))),
    "values added, not subtracted": ("difference", lambda a, b: a + b),
    "differences squared early": ("difference", lambda a, b: (a - b) ** 2),
    "nominal columns ignored": ("mismatch", lambda a, b: 0),
    "every nominal pair differs": ("mismatch", lambda a, b: 1),
    "divided by the column's sum": spread("max", sum),
    "a range that counts both ends": spread("min-max", lambda xs: max(xs) - min(xs) + 1),
    "a deviation with no division": spread("z-score", lambda xs: pstdev(xs) * sqrt(len(xs))),
    "the mean for the minimum": centre("min-max", fmean),
    "subtracted from the centre": ("place", lambda x, centre, spread: (centre - x) / spread),
    "a missing bracket": ("place", lambda x, centre, spread: x - centre / spread),
    "scaled to a percentage": ("place", lambda x, centre, spread: 100 * (x - centre) / spread),
    "clipped": ("place", lambda x, centre, spread: min((x - centre) / spread, 1)),
    "the nearest alone votes": ("vote", lambda near, everyone: near[0]),
    "the nearest alone predicts": ("predict", lambda near, everyone, gaps: near[0]),
    "the distances averaged": ("predict", lambda near, everyone, gaps: fmean(gaps)),
    "divided by all the rows": ("predict", lambda near, everyone, _: sum(near) / len(everyone)),
    "weights of 1 − distance": ("weight", lambda d: 1 - d),
    "a share upside down": ("share", lambda part, whole: whole / part),
    "odds for a share": ("share", lambda part, whole: part / (whole - part)),
    "every test reversed": ("holds", lambda *test: not RIGHT["holds"](*test)),
    "the total for the last count": (
        "tally",
        lambda labels, classes: [*map(labels.count, classes[:-1]), len(labels)],
    ),
    "Gini as a product of shares": ("gini", lambda c, n: prod(shares(c))),
    "Gini with only the top squared": ("gini", lambda c, n: 1 - dot(c, c) / sum(c)),
    "Gini as a sum of (1 − p)²": ("gini", lambda c, n: sum((1 - p) ** 2 for p in shares(c))),
    "Gini with the 1 subtracted": ("gini", lambda c, n: -gini(c, n)),
    "Gini from shares to one decimal": (
        "gini",
        lambda c, n: 1 - sum(round(p, 1) ** 2 for p in shares(c)),
    ),
    "entropy taken from 1": ("entropy", lambda c, n: 1 - entropy(c, n)),
    "entropy of counts": ("entropy", lambda c, n: -sum(x * log2(x) for x in c if x)),
    "entropy times the rows": ("entropy", lambda c, n: entropy(c, n) * sum(c)),
    "entropy averaged over classes": ("entropy", lambda c, n: fmean(terms(c))),
    "log × 2 for log₂": ("entropy", lambda c, n: 2 * sum(terms(c, log10))),
    "weighted, and then averaged": ("weighted", lambda s, v, n: weighted(s, v, n) / len(v)),
    "weighted by one class": ("weighted", lambda s, v, n: dot(shares([c[0] for c in s]), v)),
    "the purer branch alone": ("weighted", lambda s, v, n: min(v)),
    "the weighted value taken from 1": ("weighted", lambda s, v, n: 1 - weighted(s, v, n)),
    "gain as a quotient": ("gain", lambda before, after: after / before),
    "relative gain": ("gain", lambda before, after: (before - after) / before),
    "split information of every cell": ("sizes", lambda split: sum(split, [])),
    "gain less split information": ("ratio", lambda gain, bits, *_: gain - bits),
    "weighted entropy over split information": ("ratio", lambda _, bits, __, left: left / bits),
    "the second class is always wrong": ("errors", lambda counts: counts[1]),
    "expected counts column by column": (
        "expected",
        lambda split, _: [n * p for p in shares(totals(split)) for n in sizes(split)],
    ),
    "class totals shared evenly": (
        "expected",
        lambda split, _: [n / len(split) for _ in split for n in totals(split)],
    ),
    "χ² with the whole quotient squared": cells(lambda o, e: ((o - e) / e) ** 2),
    "χ² with the signs kept": cells(lambda o, e: (o - e) / e),
    "χ² averaged": ("chi", lambda pairs: RIGHT["chi"](pairs) / len(pairs)),
    "the root of χ²": ("chi", lambda pairs: sqrt(RIGHT["chi"](pairs))),
    "the middle of the range": ("mean", lambda ys: (min(ys) + max(ys)) / 2),
    "the sample variance": ("sse", lambda ys, *_: stdev(ys) ** 2),
    "the values themselves squared": ("sse", lambda ys, *_: dot(ys, ys)),
    "a missing bracket in the reduction": ("reduction", lambda whole, p, n: whole - p[0] + p[1]),
    "the reduction reversed": ("reduction", lambda whole, parts, n: sum(parts) - whole),
    "α in error rates": ("alpha", lambda pruned, kept, n, rows: (pruned - kept) / (n - 1) / rows),
    "α upside down": ("alpha", lambda pruned, kept, n, _: (n - 1) / (pruned - kept)),
    "α for the leaves and the errors": ("cost", lambda errors, alpha, n: alpha * (errors + n)),
    "weight moved the wrong way": ("reweight", lambda change, rows: 1 - change / rows),
    "depth squared": ("leaves", lambda depth: depth**2),
}

RARE = {
    "differences cubed": ("squares", lambda gaps: sum(abs(gap) ** 3 for gap in gaps)),
    "a negative's square taken as negative": ("squares", lambda g: abs(dot(g, g) - 2 * g[-1] ** 2)),
    "squares multiplied": ("squares", lambda gaps: prod(gap**2 for gap in gaps)),
    "rooted twice": ("root", lambda x: x**0.25),
    "squared for rooted": ("root", lambda x: x**2),
    "the first column alone": ("manhattan", lambda gaps: gaps[0]),
    "squares with no root for Manhattan": ("manhattan", lambda gaps: dot(gaps, gaps)),
    "a mismatch scored a half": ("mismatch", lambda a, b: (a != b) / 2),
    "every column over 100": spread("max", lambda xs: 100),
    "÷ the range for ÷ max": spread("max", lambda xs: max(xs) - min(xs)),
    "the range for the deviation": spread("z-score", lambda xs: max(xs) - min(xs)),
    "the maximum for the minimum": centre("min-max", max),
    "the first row for the minimum": centre("min-max", lambda xs: xs[0]),
    "scaled upside down": ("place", lambda x, centre, spread: spread / (x - centre)),
    "the origin added": ("place", lambda x, centre, spread: (x + centre) / spread),
    "everybody votes": ("vote", lambda near, everyone: Counter(everyone).most_common(1)[0][0]),
    "weighted when not asked": ("predict", lambda y, _, d: RIGHT["blend"]([1 / x for x in d], y)),
    "a mean over n − 1": ("mean", lambda ys: sum(ys) / (len(ys) - 1)),
    "weights of 1 / (1 + distance)": ("weight", lambda d: 1 / (1 + d)),
    "values divided by weights": ("blend", lambda w, values: dot([1 / x for x in w], values)),
    "only one class counted": ("tally", lambda labels, cs: [labels.count(cs[0])] * len(cs)),
    "Gini as 1 − the largest share squared": ("gini", lambda c, n: 1 - max(shares(c)) ** 2),
    "Gini as the square of 1 − a share": ("gini", lambda c, n: (1 - shares(c)[0]) ** 2),
    "Gini doubled": ("gini", lambda c, n: 2 * gini(c, n)),
    "Gini as a percentage": ("gini", lambda c, n: 100 * gini(c, n)),
    "Gini with shares doubled": ("gini", lambda c, n: 1 - 2 * sum(shares(c))),
    "Gini times the branch's share": ("gini", lambda c, n: gini(c, n) * sum(c) / n),
    "entropy over the whole table's rows": (
        "entropy",
        lambda c, n: -sum(x / n * log2(x / n) for x in c if x),
    ),
    "entropy in the classes' own base": ("entropy", lambda c, n: entropy(c, n) / log2(len(c))),
    "log × 0.301 for log₂": ("entropy", lambda c, n: 0.301 * sum(terms(c, log10))),
    "shares and logarithms crossed": (
        "entropy",
        lambda c, n: -dot(shares(c), [log2(p) for p in shares(c)[::-1]]),
    ),
    "branches subtracted": ("weighted", lambda s, v, n: abs(v[0] - v[-1])),
    "branches multiplied": ("weighted", lambda s, v, n: prod(v)),
    "the larger branch alone": ("weighted", lambda s, v, n: max(zip(sizes(s), v, strict=True))[1]),
    "weighted by the class totals": ("weighted", lambda s, v, n: dot(shares(totals(s)), v)),
    "weights squared": ("weighted", lambda s, v, n: dot([p**2 for p in shares(sizes(s))], v)),
    "gain as parent over weighted": ("gain", lambda before, after: before / after),
    "split information over the gain's inputs": ("ratio", lambda g, bits, parent, _: parent / bits),
    "the ratio as a percentage": ("ratio", lambda gain, bits, *_: 100 * gain / bits),
    "expected counts not divided": (
        "expected",
        lambda split, _: [n * total for n in sizes(split) for total in totals(split)],
    ),
    "expected shares": (
        "expected",
        lambda split, _: [p * q for p in shares(sizes(split)) for q in shares(totals(split))],
    ),
    "χ² from the first cell": ("chi", lambda pairs: RIGHT["chi"](pairs[:1])),
    "χ² as a difference of squares": cells(lambda o, e: (o**2 - e**2) / o),
    "the root of the squared error": ("sse", lambda ys, *_: pstdev(ys) * sqrt(len(ys))),
    "errors added before squaring": ("sse", lambda ys, mean, _: sum(y - mean for y in ys) ** 2),
    "one branch subtracted": ("reduction", lambda whole, parts, n: whole - parts[0]),
    "the branches' mean subtracted": ("reduction", lambda whole, parts, n: whole - fmean(parts)),
    "α from the pruned errors alone": ("alpha", lambda pruned, kept, n, _: pruned / (n - 1)),
    "α subtracted": ("cost", lambda errors, alpha, leaves: errors - alpha * leaves),
    "the whole difference moved": ("moved", lambda right, wrong: right - wrong),
}

# These measure how the marker does on methods that are new to it. Never change it to suit them.
HELD_OUT = {
    "the first difference not squared": ("squares", lambda g: g[0] + dot(g[1:], g[1:])),
    "a column counted twice": ("manhattan", lambda gaps: sum(gaps) + gaps[0]),
    "the root of a difference of squares": ("difference", lambda a, b: sqrt(abs(a**2 - b**2))),
    "a mismatch scored 2": ("mismatch", lambda a, b: 2 * (a != b)),
    "divided by the column's mean": spread("max", fmean),
    "the last row less the first for the range": spread("min-max", lambda xs: abs(xs[-1] - xs[0])),
    "the last training row overlooked": ("training", lambda rows, new: rows[:-1]),
    "the farthest neighbour left out": ("predict", lambda near, *_: fmean(near[:-1])),
    "weights in the other order": ("blend", lambda w, values: RIGHT["blend"](w[::-1], values)),
    "a share of one row fewer": ("share", lambda part, whole: part / (whole - 1)),
    "Gini with the sum squared again": ("gini", lambda c, n: 1 - dot(shares(c), shares(c)) ** 2),
    "Gini with the first share twice": ("gini", lambda c, n: 1 - 2 * shares(c)[0] ** 2),
    "entropy with squared shares": (
        "entropy",
        lambda c, n: -sum(p**2 * log2(p) for p in shares(c) if p),
    ),
    "entropy times the branch's share": ("entropy", lambda c, n: entropy(c, n) * sum(c) / n),
    "weighted branches subtracted": (
        "weighted",
        lambda s, v, n: weighted(s, [*v[:-1], -v[-1]], n),
    ),
    "the first weight for every branch": ("weighted", lambda s, v, n: shares(sizes(s))[0] * sum(v)),
    "gain from a half": ("gain", lambda before, after: 0.5 - after),
    "χ² over the root of the expected count": cells(lambda o, e: (o - e) ** 2 / sqrt(e)),
    "χ² without its last cell": ("chi", lambda pairs: RIGHT["chi"](pairs[:-1])),
    "a row left out of the squared error": (
        "sse",
        lambda ys, mean, _: sum((y - mean) ** 2 for y in ys[:-1]),
    ),
    "α with the errors added": ("alpha", lambda pruned, kept, n, _: (pruned + kept) / (n - 1)),
    "α charged once": ("cost", lambda errors, alpha, leaves: errors + alpha),
}

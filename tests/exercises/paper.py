"""A made-up student who sees only what a hand-out shows, and uses nothing of lessonlib.

They write each line down to the decimals asked for, and work on from what they wrote.
"""

import operator
import re
from collections import Counter
from itertools import combinations
from math import log2, sqrt
from statistics import fmean, pstdev
from types import SimpleNamespace


def shares(counts):
    return [n / sum(counts) for n in counts]


def dot(a, b):
    return sum(map(operator.mul, a, b))


SIGNS = {"<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge}
METHOD = {
    "difference": lambda a, b: abs(a - b),
    "mismatch": lambda a, b: int(a != b),
    "squares": lambda gaps: sum(gap**2 for gap in gaps),
    "root": sqrt,
    "manhattan": sum,
    "centre": {"max": lambda xs: 0, "min-max": min, "z-score": fmean},
    "spread": {"max": max, "min-max": lambda xs: max(xs) - min(xs), "z-score": pstdev},
    "training": lambda rows, new: rows,
    "scaling": lambda asked: asked,
    "place": lambda x, centre, spread: (x - centre) / spread,
    "lowest": lambda scores: sorted(scores, key=scores.get),
    "highest": lambda scores: sorted(scores, key=scores.get, reverse=True),
    "vote": lambda near, everyone: Counter(near).most_common(1)[0][0],
    "mean": fmean,
    "predict": lambda near, everyone, distances: fmean(near),
    "weight": lambda distance: 1 / distance,
    "blend": lambda weights, values: dot(weights, values) / sum(weights),
    "others": lambda row, rows: [other for other in rows if other != row],
    "share": operator.truediv,
    "holds": lambda sign, x, limit: SIGNS[sign](x, limit),
    "branches": lambda split: split,
    "tally": lambda labels, classes: [labels.count(label) for label in classes],
    "gini": lambda counts, rows: 1 - sum(p**2 for p in shares(counts)),
    "entropy": lambda counts, rows: -sum(p * log2(p) for p in shares(counts) if p),
    "weighted": lambda split, values, rows: dot(shares([*map(sum, split)]), values),
    "gain": operator.sub,
    "sizes": lambda split: [*map(sum, split)],
    "ratio": lambda gain, bits, parent, weighted: gain / bits,
    "subset": lambda larger, smaller: larger,
    "errors": lambda counts: sum(counts) - max(counts),
    "expected": lambda split, whole: [
        sum(row) * p for row in split for p in shares([*map(sum, zip(*split, strict=True))])
    ],
    "chi": lambda cells: sum((o - e) ** 2 / e for o, e in cells),
    "exceeds": operator.gt,
    "sse": lambda ys, mean, overall: sum((y - mean) ** 2 for y in ys),
    "reduction": lambda whole, parts, sizes: whole - sum(parts),
    "alpha": lambda pruned, kept, leaves, rows: (pruned - kept) / (leaves - 1),
    "cost": lambda errors, alpha, leaves: errors + alpha * leaves,
    "moved": lambda right, wrong: (right - wrong) / 4,
    "reweight": lambda change, rows: 1 + change / rows,
    "stored": lambda rows, attributes: rows * (attributes + 1),
    "leaves": lambda depth: 2**depth,
}


def number(text):
    return float(text) if re.fullmatch(r"-?[\d.]+", text) else text


class Paper:
    """One attempt. `written` puts other values on some lines, and `method` changes the method."""

    def __init__(self, prompt, forms, written=None, **method):
        self.text = " ".join(part for part in prompt if isinstance(part, str))
        self.tables = [
            {row[0]: dict(zip(part[0][1:], map(number, row[1:]), strict=True)) for row in part[1:]}
            for part in prompt
            if not isinstance(part, str)
        ]
        self.rows = self.tables[-1] if self.tables else {}
        self.prompt, self.forms, self.written = prompt, forms, written or {}
        self.lines, self.due, self.do = {}, {}, SimpleNamespace(**METHOD | method)
        next(work for words, work in TOPICS.items() if words in self.text)(self)
        assert list(self.lines) == [form["name"] for form in forms]

    @property
    def form(self):
        return self.forms[len(self.lines)]

    def write(self, value):
        """Fill in the next line."""
        name, places = self.form["name"], decimals(self.form) or 6
        if "options" not in self.form:
            is_list = isinstance(value, list)
            value = [round(x, places) for x in value] if is_list else round(value, places)
        self.due[name] = value
        self.lines[name] = self.written.get(name, value)
        return self.lines[name]

    def choose(self, order, scores):
        return self.write(order(scores)[0])

    def find(self, pattern):
        return number(re.search(pattern, self.text)[1])

    def __str__(self):
        def typed(value, places):
            return value if isinstance(value, str) else f"{value:.{places or 6 * (value % 1 > 0)}f}"

        return "\n".join(
            f"{form['name']} = " + ", ".join(typed(x, decimals(form)) for x in listed(value))
            for form, value in zip(self.forms, self.lines.values(), strict=True)
        )


def decimals(form):
    return int(found[1]) if (found := re.search(r"(\d) decimal", form["wanted"])) else 0


def listed(value):
    return value if isinstance(value, list) else [value]


def distance(p):
    a, b = p.rows.values()
    gaps = p.write([p.do.difference(a[column], b[column]) for column in a])
    p.write(p.do.root(p.write(p.do.squares(gaps))))
    p.write(p.do.manhattan(gaps))


def cases(p):
    """The training rows, the new case, its attributes, and the scaling to use."""
    *names, last = p.rows
    asked = re.search("min-max|z-score|max|raw", p.text)[0]
    columns = [column for column, value in p.rows[last].items() if value != "?"]
    return {name: p.rows[name] for name in names}, p.rows[last], columns, p.do.scaling(asked)


def learn(p, column, part):
    rows, new, _, scaling = cases(p)
    return part[scaling]([row[column] for row in p.do.training([*rows.values()], new)])


def gaps_to(p, row):
    _, new, columns, scaling = cases(p)

    def gap(column, a, b):
        if isinstance(a, str):
            return p.do.mismatch(a, b)
        if scaling != "raw":
            scale = learn(p, column, p.do.centre), learn(p, column, p.do.spread)
            a, b = p.do.place(a, *scale), p.do.place(b, *scale)
        return p.do.difference(a, b)

    return [gap(column, new[column], row[column]) for column in columns]


def normalise(p):
    rows, new, columns, _ = cases(p)
    centres, spreads = ([learn(p, c, part) for c in columns] for part in (p.do.centre, p.do.spread))
    centres = centres if p.form["name"] == "maxima" else p.write(centres)
    spreads = p.write(spreads)
    a, b = (
        p.write(list(map(p.do.place, case.values(), centres, spreads)))
        for case in (rows[re.search(r"and row (\w+)", p.text)[1]], new)
    )
    p.write(p.do.root(p.do.squares(list(map(p.do.difference, a, b)))))


def mixed(p):
    names = p.forms[-1]["options"]
    terms = [p.write(gaps_to(p, p.rows[name])) for name in names]
    totals = [p.write(p.do.manhattan(gaps)) for gaps in terms]
    p.choose(p.do.lowest, dict(zip(names, totals, strict=True)))


def neighbours(p):
    rows, distances = cases(p)[0], {}
    for name, row in rows.items():
        gaps = gaps_to(p, row)
        is_straight = "Euclidean" in p.text
        distances[name] = p.write(
            p.do.root(p.do.squares(gaps)) if is_straight else p.do.manhattan(gaps)
        )
    near = p.write(p.do.lowest(distances)[: int(p.find(r"k = (\d+)"))])
    targets = {name: [*row.values()][-1] for name, row in rows.items()}
    values, everyone = [targets[name] for name in near], [*targets.values()]
    if "options" in p.form:
        p.write(p.do.vote(values, everyone))
    elif "Weight each" in p.text:
        p.write(p.do.blend(p.write([p.do.weight(distances[name]) for name in near]), values))
    else:
        p.write(p.do.predict(values, everyone, [distances[name] for name in near]))


def leave_one_out(p):
    rows = [tuple(row.values()) for row in p.rows.values()]
    k, counted, votes = int(p.find(r"k = (\d+)")), p.form["asks"].split()[-1], []
    for at, (x, _) in enumerate(rows):
        gaps = {i: p.do.difference(rows[i][0], x) for i in p.do.others(at, range(len(rows)))}
        votes.append(sum(rows[i][1] == counted for i in p.do.lowest(gaps)[:k]))
    pairs = zip(p.write(votes), rows, strict=True)
    right = p.write(sum((n > k / 2) == (label == counted) for n, (_, label) in pairs))
    p.write(p.do.share(right, len(rows)))


def follow(p):
    lines = iter(p.prompt[1][1:])

    def node():
        text, label = next(lines)
        if test := re.search(r"(\w+) ([<≤>≥]) ([\d.]+)\?", text):
            return test[1], test[2], float(test[3]), node(), node()
        labels[leaf := int(text.split()[-1])] = label
        return leaf

    labels, wrong = {}, 0
    tree = node()
    for row in p.rows.values():
        at = tree
        while isinstance(at, tuple):
            at = at[3] if p.do.holds(at[1], row[at[0]], at[2]) else at[4]
        wrong += p.do.mismatch(labels[p.write(at)], [*row.values()][-1])
    p.write(wrong)


def tally(p, rows, conditions):
    """Write the class counts for conditions such as `seat = back` or `hours < 5`."""

    def meets(row, column, sign, value):
        if sign in "=≠":
            return (row[column] == value) == (sign == "=")
        return p.do.holds("≥", row[column], float(value)) == (sign == "≥")

    branches = [[[*r.values()][-1] for r in rows if meets(r, *c.split(" ", 2))] for c in conditions]
    return [p.write(p.do.tally(labels, p.form["labels"])) for labels in p.do.branches(branches)]


def next_split(p):
    """The conditions of the count lines that come next."""
    conditions = []
    for form in p.forms[len(p.lines) :]:
        if not form["asks"].startswith("the class counts where"):
            break
        conditions.append(form["asks"].partition(" where ")[2])
    return conditions


def whole_counts(p):
    return [*Counter([*row.values()][-1] for row in p.rows.values()).values()]


def score(p, split):
    """Write the lines from a split's counts to its score."""
    n = len(p.rows)
    if p.form["name"].endswith("_wrong"):
        return p.write(sum(map(p.do.errors, split)))
    if p.form["name"] == "entropy_parent":
        p.write(p.do.entropy(whole_counts(p), n))
    parent = p.lines.get("entropy_parent")
    impurity = p.do.gini if parent is None else p.do.entropy
    weighted = p.write(p.do.weighted(split, [p.write(impurity(c, n)) for c in split], n))
    if parent is None:
        return weighted
    gain = p.write(p.do.gain(parent, weighted))
    if "gain ratio" not in p.text:
        return gain
    return p.write(p.do.ratio(gain, p.write(p.do.entropy(p.do.sizes(split), n)), parent, weighted))


def one_split(p):
    return score(p, tally(p, p.rows.values(), next_split(p)))


def best_split(p):
    if p.form["name"] == "entropy_parent":
        p.write(p.do.entropy(whole_counts(p), len(p.rows)))
    tests, scores = {}, {}
    while conditions := next_split(p):
        column = conditions[0].split()[0]
        tests[column], scores[column] = conditions, one_split(p)
    root = p.choose(p.do.highest if "gain" in p.text else p.do.lowest, scores)
    if "larger branch" in p.text:
        value = tests.pop(root)[0].split()[-1]
        sides = [[r for r in p.rows.values() if (r[root] == value) == way] for way in (True, False)]
        if len(sides[0]) == len(sides[1]):
            raise ValueError("Neither branch is larger.")
        rows = p.do.subset(*sorted(sides, key=len, reverse=True))
        p.choose(p.do.lowest, {c: score(p, tally(p, rows, tests[c])) for c in tests})


def stop_or_split(p):
    after = one_split(p)
    drop = p.write(p.do.gain(p.write(p.do.gini(whole_counts(p), len(p.rows))), after))
    p.write("stop" if p.do.exceeds(p.find(r"by ([\d.]+) or more"), drop) else "split")


def chi_square(p):
    whole = [[*row.values()] for row in p.rows.values()]
    splits = list(combinations(whole, 2)) if "CHAID" in p.text else [whole]
    expected = [p.write(p.do.expected(split, whole)) for split in splits]
    cells = [list(zip(sum(s, []), e, strict=True)) for s, e in zip(splits, expected, strict=True)]
    found = [p.write(p.do.chi(pairs)) for pairs in cells]
    if "CHAID" in p.text:
        pairs = combinations(p.form["options"], 2)
        p.write(list(p.do.lowest(dict(zip(pairs, found, strict=True)))[0]))
    else:
        p.write("yes" if p.do.exceeds(found[0], p.find(r"exceed (\d+\.\d+)")) else "no")


def regression(p):
    rows, cut = [tuple(row.values()) for row in p.rows.values()], p.find(r"≥ ([\d.]+)")
    sides = [[y for x, y in rows if p.do.holds("≥", x, cut) == way] for way in (True, False)]
    groups = [*p.do.branches(sides), [y for _, y in rows]]
    means = [p.write(p.do.mean(ys)) for ys in groups]
    *parts, whole = (p.write(p.do.sse(*pair, means[2])) for pair in zip(groups, means, strict=True))
    p.write(p.do.reduction(whole, parts, [*map(len, sides)]))


def weakest_link(p):
    nodes = [
        (re.search(r"\w", line).start(), line, [*row.values()]) for line, row in p.rows.items()
    ]
    found = {}
    for at, (depth, line, counts) in enumerate(nodes):
        end = next((i for i in range(at + 1, len(nodes)) if nodes[i][0] <= depth), len(nodes))
        if leaves := [below for _, name, below in nodes[at + 1 : end] if "leaf" in name]:
            errors = p.write([p.do.errors(counts), sum(map(p.do.errors, leaves))])
            found[line[-1]] = (*errors, len(leaves), sum(nodes[0][2]))
    p.choose(p.do.lowest, {name: p.write(p.do.alpha(*found[name])) for name in found})


def cheapest(p):
    alpha = p.find(r"α = ([\d.]+)")
    costs = {n: p.write(p.do.cost(r["rows wrong"], alpha, r["leaves"])) for n, r in p.rows.items()}
    p.choose(p.do.lowest, costs)


def missing_value(p):
    rows = [tuple(row.values()) for row in p.rows.values()]
    pieces = p.write([p.do.share(size, sum(row[0] for row in rows)) for size, _, _ in rows])
    found = p.write([p.do.share(a, a + b) for _, a, b in rows])
    first = p.write(p.do.weighted([[x] for x in pieces], found, 1) * sum(pieces))
    p.choose(p.do.highest, dict(zip(p.form["options"], (first, 1 - first), strict=True)))


def reweight(p):
    rows, wrong = p.find(r"on (\d+) rows"), p.find(r"gets (\d+)")
    moved = p.write(p.do.moved(rows - wrong, wrong))
    p.write(p.do.reweight(moved, wrong))
    p.write(p.do.reweight(-moved, rows - wrong))


def costs(p):
    rows, columns, depth = map(p.find, [r"has (\d+) rows", r"with (\d+) num", r"depth (\d+)"])
    p.write(p.do.stored(rows, columns))
    p.write(rows * columns)
    p.write(3 * p.write(p.do.leaves(depth)) - 2)
    p.write(depth)


TOPICS = {
    "How far apart": distance,
    "Scale it and row": normalise,
    "by method 2": mixed,
    "Hide each row": leave_one_out,
    "nearest neighbours": neighbours,
    "Follow each row": follow,
    "Split these": one_split,
    "Which test": best_split,
    "split or stop": stop_or_split,
    "χ²": chi_square,
    "regression tree": regression,
    "weakest link": weakest_link,
    "Which is cheapest": cheapest,
    "is missing": missing_value,
    "boosting": reweight,
    "each model cost": costs,
}

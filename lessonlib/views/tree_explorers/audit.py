"""How one wrong entropy on a slide changes the root of the tree."""

from matplotlib.axes import Axes

from lessonlib import impurity
from lessonlib.views import panels
from lessonlib.views.controls import steps
from lessonlib.views.drawing import line
from lessonlib.views.explorer import Explorer
from lessonlib.views.labels import label
from lessonlib.views.style import FAINT, GREY, colour
from lessonlib.views.tree_explorers.criteria import EVERY_ROW, TESTS, class_counts, split_counts
from lessonlib.working import Worked, short

ON_THE_SLIDE = 0.39054
SPLIT_B = split_counts(TESTS["B"])
TRUE_ENTROPY = float(impurity.entropy(SPLIT_B[0]))
TRUE_GAINS = {name: impurity.information_gain(split_counts(test)) for name, test in TESTS.items()}


class GainAudit(Explorer):
    """The four gains, with B's worked out from whatever value is given to entropy(8, 4)."""

    size = (500, 260)
    has_panel = True

    def __init__(self) -> None:
        values = sorted([ON_THE_SLIDE, TRUE_ENTROPY, *(step / 20 for step in range(21))])
        super().__init__(
            claimed=steps("entropy(8, 4) =", {short(v, 5): v for v in values}, ON_THE_SLIDE),
            buttons={
                "The slide's value": lambda: self.set(claimed=ON_THE_SLIDE),
                "The true value": lambda: self.set(claimed=TRUE_ENTROPY),
            },
        )

    def background(self, ax: Axes) -> None:
        ax.set(xlim=(0, 1.25), xticks=[0, 0.25, 0.5, 0.75, 1], xlabel="Information gain (bits)")
        ax.set_yticks(range(len(TESTS)), [str(test) for test in TESTS.values()])
        ax.set_ylim(len(TESTS) - 0.5, -0.5)
        ax.figure.subplots_adjust(left=0.14, top=0.96)

    def draw(self, ax: Axes, claimed: float) -> tuple[str, str]:
        before = impurity.entropy(class_counts(EVERY_ROW))
        sizes, entropies = impurity.branch_sizes(SPLIT_B), [claimed, impurity.entropy(SPLIT_B[1])]
        after = impurity.weighted_mean(sizes, entropies)
        gain = Worked(before - after, f"{short(before)} − {short(after)}")
        gains = TRUE_GAINS | {"B": gain}
        root = max(gains, key=gains.__getitem__)
        for row, (name, value) in enumerate(gains.items()):
            chosen = name == root
            shade = colour(4) if chosen else FAINT
            line(ax, [0, value], [row, row], shade, lw=22, solid_capstyle="butt", zorder=1)
            text = f"{value:.3f}  root" if chosen else f"{value:.3f}"
            label(ax, value, row, text, ha="left", offset=(4, 0), bold=chosen)
        line(ax, [TRUE_GAINS["B"]] * 2, [0.6, 1.4], GREY, lw=1.5, ls=":")
        whose = {ON_THE_SLIDE: " (the slide's value)", TRUE_ENTROPY: " (the true value)"}
        sentence = (
            f"With entropy(8, 4) = {short(claimed)}{whose.get(claimed, '')}, B's gain is"
            f" {gain:.3f} and the root is {TESTS[root]}. The dotted line marks B's true gain."
        )
        return sentence, panels.html(
            panels.paragraph(panels.bold(f"The working for {TESTS['B']}")),
            panels.paragraph("entropy(8, 4), taken as ", panels.bold(short(claimed))),
            panels.paragraph("entropy(0, 4) = ", panels.bold(0)),
            panels.formula("weighted entropy", after),
            panels.formula("gain", gain),
        )

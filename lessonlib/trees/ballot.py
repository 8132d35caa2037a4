"""The explanation of a prediction that was put to a vote, among trees or among rules."""

from dataclasses import dataclass, field

from lessonlib.trees.explain import SHOWN, Explanation, html_table, more


@dataclass(repr=False)
class Ballot(Explanation):
    """`votes` decided the prediction. `path` is still the row's way down the first tree."""

    votes: list[tuple[str, object, float]] = field(default_factory=list)  # who, for what, how much

    def totals(self) -> dict[object, float]:
        totals: dict[object, float] = {}
        for _, label, vote in self.votes:
            totals[label] = totals.get(label, 0) + vote
        return totals

    def conclusion(self) -> list[str]:
        count = ", ".join(f"{label} {total:.2f}" for label, total in self.totals().items())
        ending = [f"Votes: {count}", *filter(None, [self.note]), f"Prediction: {self.prediction}"]
        return more(len(self.votes), "votes") + ending

    def __repr__(self) -> str:
        lines = [f"{who} → {label} ({vote:.2f})" for who, label, vote in self.votes[:SHOWN]]
        return "\n".join(lines + self.conclusion())

    def _repr_html_(self) -> str:
        cells = [[who, str(label), f"{vote:.2f}"] for who, label, vote in self.votes[:SHOWN]]
        return html_table(["Voter", "Votes for", "Confidence"], cells, self.conclusion())

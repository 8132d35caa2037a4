"""What a draw depends on, and what a release can learn from many draws."""

import json
import subprocess
import sys
from dataclasses import dataclass

import pytest

from lessonlib.datasets import weather
from lessonlib.exercises import drawing, mistakes, questions
from lessonlib.exercises.dice import Dice
from lessonlib.exercises.mistakes import Mistake
from lessonlib.exercises.question import Question
from lessonlib.exercises.reading import read_answer
from lessonlib.exercises.solutions import answer_text
from lessonlib.exercises.steps import Number
from lessonlib.exercises.table import Table

KINDS = [getattr(questions, name) for name in questions.__all__ if name != "Fork"]
SQUARED = Mistake("Squared for doubled", "This squares it.")


@dataclass
class Double(Question):
    x: int

    @classmethod
    def draw(cls, dice):
        return cls(dice.between(1, 3))

    def steps(self):
        return [Number("y", "", lambda: 2 * self.x, mistakes={SQUARED: lambda: self.x**2})]


def drawn(kind, draw=drawing.fair_variant, count=20, **options):
    return [draw(kind, Dice(str(n)), **options) for n in range(count)]


def test_an_authors_mistake_rejects_draws_only_in_version_1_or_on_request(monkeypatch):
    assert {question.x for question in drawn(Double)} == {1, 2, 3}
    assert {question.x for question in drawn(Double, drawing.version_1_variant)} == {1, 3}
    monkeypatch.setattr(Double, "exposes", [SQUARED])
    assert {question.x for question in drawn(Double)} == {1, 3}


@pytest.mark.parametrize("draw", [drawing.fair_variant, drawing.version_1_variant])
def test_a_new_mistake_changes_nobodys_numbers(draw, monkeypatch):
    before, old_steps = drawn(questions.GiniSplit, draw), questions.GiniSplit.steps

    def steps(self):
        first, *rest = old_steps(self)
        first.mistakes = {**first.mistakes, SQUARED: lambda: (3, first.solve()[1])}
        return [first, *rest]

    monkeypatch.setattr(questions.GiniSplit, "steps", steps)
    assert any(question.solved[0][2][0] == 3 for question in before)
    assert drawn(questions.GiniSplit, draw) == before


def test_every_exposed_mistake_is_in_the_catalogue_and_an_authors_has_an_id():
    assert set(mistakes.CATALOGUE) > drawing.EXPOSED
    assert (mistakes.NO_ROOT.id, SQUARED.id) == ("NO_ROOT", "squared_for_doubled")


def test_names_that_vary_with_the_draw_are_found():
    class Moving(Double):
        def steps(self):
            return [Number("y", "", float), Number(f"twice_{min(self.x, 2)}", "", float)]

    assert drawing.varying_names(drawn(Moving)) == ["twice_1", "twice_2"]
    assert drawing.varying_names(drawn(Double)) == []


def test_a_sample_of_every_row_has_one_key():
    options = {"table": Table.of(weather()[["outlook", "windy", "play"]]), "count": 5}
    assert drawing.has_one_key(drawn(questions.BestSplit, rows=14, **options))
    assert not drawing.has_one_key(drawn(questions.BestSplit, rows=11, **options))


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
def test_a_prompt_and_its_forms_are_plain_data(kind):
    (question,) = drawn(kind, count=1)
    prompt, forms = json.loads(json.dumps([question.prompt_data(), question.forms()]))
    assert (prompt, forms) == (question.prompt_data(), question.forms())
    assert read_answer(forms, answer_text(question)).complete


def test_the_reader_loads_no_solver():
    code = (
        "import sys, types, lessonlib\n"
        "package = sys.modules['lessonlib.exercises'] = types.ModuleType('exercises')\n"
        "package.__path__ = [lessonlib.__path__[0] + '/exercises']\n"
        "import lessonlib.exercises.notebook\n"
        "print(*(name[20:] for name in sys.modules if name.startswith('lessonlib.exercises.')))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    reader = {"cells", "notation", "arithmetic", "forms", "reading", "markup", "notebook"}
    assert set(loaded) == reader

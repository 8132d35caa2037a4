import pandas as pd
import pytest
from IPython.core.formatters import DisplayFormatter
from matplotlib.figure import Figure

from lessonlib import CART, ID3, CARTRegressor
from tests.trees import weka
from tests.trees.test_cart import noisy

DAY = {"outlook": "sunny", "temperature": "hot", "humidity": "normal", "windy": "TRUE"}


@pytest.fixture
def weather():
    return ID3().fit(*weka.load("weather.nominal"))


def shown(thing):
    return DisplayFormatter().format(thing)[0]


@pytest.mark.parametrize("row", [DAY, pd.Series(DAY), list(DAY.values()), pd.DataFrame([DAY])])
def test_an_explanation_follows_the_row(weather, row):
    explanation = weather.explain(row)
    assert [node.weight for node in explanation.path] == [14, 5, 2]
    assert repr(explanation).splitlines() == [
        "outlook is sunny: outlook = sunny",
        "humidity is normal: humidity = normal",
        "Leaf: yes (2 rows). All its rows have the same class.",
        "Prediction: yes",
    ]


def test_a_divided_row_lists_its_leaves(weather):
    explanation = weather.explain(DAY | {"outlook": "foggy", "humidity": "high"})
    assert [share for _, share in explanation.leaves] == pytest.approx([5 / 14, 5 / 14, 4 / 14])
    assert explanation.prediction == "no"
    assert "outlook is a value not seen in training" in repr(explanation)


def test_rules_read_as_sentences(weather):
    assert str(weather.rules()).splitlines()[1:3] == [
        "if outlook = sunny and humidity = normal then yes (2 rows, 100%)",
        "if outlook = overcast then yes (4 rows, 100%)",
    ]
    assert str(CARTRegressor().fit([[0], [0]], [1, 2]).rules()) == "if true then 1.5 (2 rows)"


def test_an_or_within_a_rule_is_bracketed():
    model = CART().fit([[1, 0], [None, 0], [1, 1], [5, 0], [5, 1], [5, 0]], list("aabccc"))
    assert repr(model.rules()[0]) == "if (x0 ≤ 3 or missing) and x1 ≤ 0.5 then a (2 rows, 100%)"


def test_each_row_meets_one_rule_and_it_gives_the_trees_prediction():
    X, y = noisy(0, 3, rows=80)
    table = pd.DataFrame(X.round(2), columns=list("abcd"))
    model, met = CART(max_depth=5).fit(table, y), []
    predictions = model.predict(table)
    for rule in model.rules():
        rows = table.query(" and ".join(rule.conditions).replace("≤", "<=")).index
        assert (len(rows), set(predictions[rows])) == (rule.weight, {rule.prediction})
        met += list(rows)
    assert sorted(met) == list(range(80))


def test_names_and_values_stay_text_in_html():
    model = CART().fit(pd.DataFrame({"<b>": ["<i>", "$x$"]}), ["<u>", "&"])
    for thing in (model.rules(), model.explain(["<i>"])):
        html = shown(thing)["text/html"]
        assert "&lt;b&gt; = &lt;i&gt;" in html
        assert not any(tag in html for tag in ("<b>", "<i>", "<u>"))


def test_a_notebook_shows_the_tree_and_shortens_what_is_long(weather):
    assert shown(weather) == {"text/plain": f"ID3()\n{weather.text()}"}
    assert shown(weather.text()) == {"text/plain": str(weather.text())}
    assert shown(ID3()) == {"text/plain": "ID3()"}
    large = CARTRegressor().fit(*noisy(0, 0, rows=100))
    assert "100 leaves in all" in shown(large)["text/plain"]
    assert all("and 40 more rules" in form for form in shown(large.rules()).values())


def test_a_tree_draws_itself(weather):
    ax = Figure().subplots()
    assert weather.draw(ax, path=weather.explain(DAY).path) is ax.figure
    assert ax.lines

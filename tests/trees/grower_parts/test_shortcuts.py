import numpy as np
import pandas as pd
import pytest

from lessonlib import CART, CARTRegressor
from lessonlib.trees.grower_parts import shortcuts


def table(random, colours, gaps):
    rows = pd.DataFrame(random.normal(size=(300, 2)), columns=["p", "q"])
    rows["colour"], rows["flag"] = random.choice(colours, 300), random.choice(["y", "n"], 300)
    return rows.mask(random.random(rows.shape) < gaps)


@pytest.mark.parametrize("gaps", [0, 0.2])
@pytest.mark.parametrize("columns", [["p", "q"], ["colour", "flag"], ["p", "colour", "q", "flag"]])
@pytest.mark.parametrize("model", [CART(), CART(ccp_alpha=0.004), CARTRegressor()], ids=repr)
def test_short_cuts_reach_the_leaf_that_each_row_walks_to(model, columns, gaps):
    random = np.random.default_rng(0)
    tree = model.fit(
        table(random, list("abcdef"), gaps)[columns], random.integers(3, size=300)
    ).tree_
    queries = model.columns_.encode(table(random, list("abcdefg"), 0.2)[columns])
    for rows in queries, np.nan_to_num(queries):
        walked = [tree.path(row)[-1] for row in rows]
        for order in "CF":
            assert shortcuts.leaves_of(tree, np.array(rows, order=order)).tolist() == walked

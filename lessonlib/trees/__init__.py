"""Decision trees. One grower serves every family; they differ in splitting, stopping and pruning.

    Family  Splits by                 Into             Stops when              Prunes
    ID3     information gain          every value      no test gains           never
    C45     gain ratio                values or a cut  no test gains           by pessimistic errors
    C50     gain ratio                groups or a cut  no test gains           as C45, then globally
    CART    Gini, entropy, variance   two branches     the node is pure        by cost-complexity
    CHAID   adjusted chi-square test  merged groups    no test is significant  never

Read `node.py`, then `grow` in `grow.py`, and then the families: `id3.py`, `c45.py`, `cart.py`
(with `cost_complexity.py`), `chaid.py` and `c50.py` (with `rule_sets.py`).
"""

from lessonlib.lazy import lazy_names

_MODULES = {"node": "Node", "id3": "ID3", "cart": "CART CARTRegressor", "chaid": "CHAID"}
_MODULES |= {"c45": "C45 pessimistic_errors", "c50": "C50 reweight"}
__all__, __getattr__, __dir__ = lazy_names(__name__, _MODULES)

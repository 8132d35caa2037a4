"""Decision trees. One grower serves every family; they differ in splitting, stopping and pruning.

    Family  Splits by                 Into             Stops when              Prunes
    ID3     information gain          every value      no test gains           never
    C45     gain ratio                values or a cut  no test gains           by pessimistic errors
    C50     gain ratio                groups or a cut  no test gains           as C45, then globally
    CART    Gini, entropy, variance   two branches     the node is pure        by cost-complexity
    CHAID   adjusted chi-square test  merged groups    no test is significant  never

Read `grower.py` for the general algorithm, then `id3.py`, `c45.py`, `cart.py`, `chaid.py` and
`c50.py`. Each file's machinery is in the `_parts` folder of its name, which you can skip.
"""

from lessonlib.trees.c45 import C45 as C45
from lessonlib.trees.c45_parts.pessimistic import pessimistic_errors as pessimistic_errors
from lessonlib.trees.c50 import C50 as C50
from lessonlib.trees.c50_parts.boosting import reweight as reweight
from lessonlib.trees.cart import CART as CART
from lessonlib.trees.cart import CARTRegressor as CARTRegressor
from lessonlib.trees.cart_parts import cost_complexity as cost_complexity
from lessonlib.trees.chaid import CHAID as CHAID
from lessonlib.trees.grower_parts.node import Node as Node
from lessonlib.trees.id3 import ID3 as ID3

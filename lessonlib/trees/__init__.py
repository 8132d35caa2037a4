"""Decision trees. One grower serves every family; they differ in splitting, stopping and pruning.

Read `grower.py` for the general algorithm, then `id3.py` for the shortest family.
"""

from lessonlib.trees.c45 import C45 as C45
from lessonlib.trees.c50 import C50 as C50
from lessonlib.trees.cart import CART as CART
from lessonlib.trees.cart import CARTRegressor as CARTRegressor
from lessonlib.trees.chaid import CHAID as CHAID
from lessonlib.trees.id3 import ID3 as ID3
from lessonlib.trees.node import Node as Node

"""Decision trees. One grower serves every family; they differ in splitting, stopping and pruning.

Read `grower.py` for the general algorithm, then `id3.py` for the shortest family.
"""

from lessonlib.trees.id3 import ID3 as ID3
from lessonlib.trees.node import Node as Node

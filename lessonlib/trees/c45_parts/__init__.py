"""C4.5's gain ratio and pessimistic pruning, which C5.0 uses too."""

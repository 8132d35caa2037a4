"""CART's pruning, in `cost_complexity`. The rest finds the best two-way split quickly."""

"""What C5.0 adds to C4.5: subsets, boosting, rule sets, costs and more trimming."""

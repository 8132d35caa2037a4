"""What every family shares: the rows, the tests, the grown tree and its explanations."""

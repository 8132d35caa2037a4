"""The explorers of the lessons on k-NN, and what they share."""

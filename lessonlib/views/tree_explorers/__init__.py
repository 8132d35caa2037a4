"""The explorers of the lessons on trees, and what they share."""

"""What `knn.py` stands on: measuring many rows at once, searching quickly, showing the working."""

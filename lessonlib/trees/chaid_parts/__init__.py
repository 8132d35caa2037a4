"""CHAID's binning of numbers and merging of categories."""

"""From a folder in submitted/ to marks and a status in the gradebook."""

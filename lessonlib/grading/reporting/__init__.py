"""From the gradebook to what people read and upload."""

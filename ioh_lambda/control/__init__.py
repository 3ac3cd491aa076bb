"""What the author of a controller works with."""

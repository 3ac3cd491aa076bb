"""The built-in algorithms with loops of their own."""

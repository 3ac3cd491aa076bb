"""Exact results for functions of the number of ones."""

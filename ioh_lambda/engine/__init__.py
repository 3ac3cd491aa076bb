"""The generation loop, and the Python that drives it."""

"""Statistics, plots and the report of stored runs. Nothing here changes a result."""

import lazy_loader

# The names are listed in __init__.pyi, and load on first use: `run` needs none of their libraries.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

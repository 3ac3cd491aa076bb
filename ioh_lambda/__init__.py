"""Parameter control for evolutionary algorithms on bit strings, built on IOHprofiler."""

import lazy_loader

# The public names are listed in __init__.pyi. They load on first use, so that `ioh-lambda --help`
# imports neither numba nor pandas.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

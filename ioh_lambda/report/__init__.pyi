from .statistics import Runtimes as Runtimes

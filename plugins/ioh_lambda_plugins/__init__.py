"""The built-in schemes and problems. They register by entry point, like anyone else's."""

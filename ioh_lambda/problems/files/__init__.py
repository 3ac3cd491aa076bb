"""Instance files: finding them, and reading each format."""

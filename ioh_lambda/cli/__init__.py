"""The `ioh-lambda` command."""

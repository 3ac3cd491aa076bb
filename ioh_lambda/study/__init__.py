"""Many runs: planning them, making them and storing them."""

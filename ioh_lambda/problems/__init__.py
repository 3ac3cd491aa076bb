"""ioh problems, and the kernels that score them without ioh."""

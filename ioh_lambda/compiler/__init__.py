"""Turns plain Python objects and functions into machine code, with numba.

`mirror` lays an object's fields out in memory that both Python and compiled code can read.
`compile_entry` compiles a function of two such objects, with all that it calls, and caches the
result under a fingerprint of that code. Nothing else in the package uses a numba decorator.
"""

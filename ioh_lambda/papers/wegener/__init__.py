"""Wegener, "On the design and analysis of evolutionary algorithms".

The paper has theorems and no experiments. Finite runs cannot prove a growth rate, so each claim
here is a finite reading of a theorem, with its threshold in its text.
"""

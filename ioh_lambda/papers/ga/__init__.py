"""Hevia Fajardo and Sudholt (2022), on parameter control in the (1+(λ,λ)) GA."""

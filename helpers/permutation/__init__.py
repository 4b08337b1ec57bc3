"""Permutation tests, and the intervals that come from them."""

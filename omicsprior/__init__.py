"""Pathway-informed factor analysis that tells which claims survive a change of prior."""

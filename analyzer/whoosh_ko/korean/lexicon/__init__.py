"""The word lists, and how their entries apply to a text."""

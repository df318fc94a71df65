"""Segments as arrays: our codec, merging, and one way to read the segments of any codec."""

"""Rebuilds the bundled model from a corpus folder. Needs the extra `train`."""

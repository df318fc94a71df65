"""Trains the bundled concept space."""

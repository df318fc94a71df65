"""The dictionary and the learned model that an index carries."""

"""Characters, letters and words as data, and the grammar that needs no model."""

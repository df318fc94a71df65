"""The optional concept layer. Only fitting needs SciPy and scikit-learn."""

"""The mathematics of concepts. Only fitting needs SciPy and scikit-learn."""

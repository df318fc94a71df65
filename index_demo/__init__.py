"""The command line, the search page and the sample corpus."""

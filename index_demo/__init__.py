"""The command line, its file readers and the sample corpus."""

"""Where the spaces belong: the syllable bigram model and the network that corrects it."""

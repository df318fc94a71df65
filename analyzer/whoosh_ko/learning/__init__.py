"""Learns spacing and words from unlabelled text. None of it imports Whoosh."""

"""What goes into the index, and how."""

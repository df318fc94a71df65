"""What matches a query, and in what order."""

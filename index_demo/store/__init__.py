"""The index folders that the commands work on."""

"""Bytes to Scene: one subfolder per format, and the finding and reading of the files that a scene names."""

"""Writing a pack, as a folder or a ZIP archive, in place of nothing but an earlier pack."""

"""Changing a file by edits to its original bytes, so that every other byte stays."""

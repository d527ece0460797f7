"""A module for each command that reads scenes."""

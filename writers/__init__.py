"""Writing files: atomically, and with a subfolder for each scene format."""

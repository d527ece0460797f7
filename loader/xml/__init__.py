"""Scene XML, the text form of the whole model: reading it, and writing any scene as it."""

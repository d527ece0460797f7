"""Scene to binary glTF 2.0."""

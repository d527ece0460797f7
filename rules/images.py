"""Image files that load, but not well."""

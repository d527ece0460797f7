"""Reports for programs and services."""

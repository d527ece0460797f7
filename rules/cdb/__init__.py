"""The requirements of the OGC CDB standard for OpenFlight models."""

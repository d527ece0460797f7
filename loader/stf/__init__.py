"""SEDRIS transmittals (STF)."""

"""OpenFlight (.flt). One Python loop finds the records; NumPy reads all the records of a kind at once."""

"""OpenFlight (.flt). Nothing is done record by record: NumPy reads all the records of a kind at once."""

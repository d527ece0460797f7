"""The lookup tables of PEX 5.2, and the pipeline state that points into them."""

"""Array geometry that the rules, the rasterizer and the writers share. It reports nothing and draws nothing."""

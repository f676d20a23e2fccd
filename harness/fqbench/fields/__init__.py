"""Fields: their model and their reader."""

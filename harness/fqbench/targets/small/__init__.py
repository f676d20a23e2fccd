"""What the small targets share: cross compiling, simulating and counting."""

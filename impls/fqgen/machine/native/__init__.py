"""A whole function as one routine of x86-64 assembly, with no help from the user's compiler."""

"""The part of the trainer that Numba compiles."""

primitives = {"A": ..., "B": ..., "C": ..., "D": ...}

"""The host: it joins servers to a model, and reports each step to whichever view listens."""

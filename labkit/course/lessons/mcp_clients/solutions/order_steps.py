# The host must know the tools (F) before it can offer them (B). The model only asks (G):
# it is the host that calls the server (A) and carries the result back (E).
order = "DFBGAEC"

"""What ARGoS and physical e-pucks need: the Lua runtime, the templates and the on-robot host."""

"""The primitives that stages are written in, as scalars, CPU vectors and GPU threads."""

"""Run an export in real ARGoS, and set the results beside the fast simulator's."""

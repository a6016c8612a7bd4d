"""The loops that run the stages: over small swarms, over a large one, and on a GPU."""

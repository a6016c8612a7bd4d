"""The ways to design a controller, the evaluator that they share, and the registry above them."""

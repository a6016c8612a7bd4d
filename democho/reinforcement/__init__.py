"""Reinforcement learners on the same robots. docs/learners.md describes them."""

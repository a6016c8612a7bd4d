"""What a sketch asks for: its geometry, the features of a swarm, and the scores of episodes."""

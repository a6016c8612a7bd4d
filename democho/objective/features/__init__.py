"""What a swarm looks like, as a vector."""

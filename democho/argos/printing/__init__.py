"""What a lab prints: a plan of the arena, and its floor at full size."""

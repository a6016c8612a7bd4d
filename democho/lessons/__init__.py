"""Single robots that learn, to watch. Nothing else depends on them."""

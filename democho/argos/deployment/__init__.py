"""Copy a controller to physical robots over SSH, and start and stop them together."""

"""A front of controllers, none of which is better than another in every way."""

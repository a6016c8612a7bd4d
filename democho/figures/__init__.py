"""Pictures of arenas, swarms and controllers. They keep no global state, so any thread may draw them."""

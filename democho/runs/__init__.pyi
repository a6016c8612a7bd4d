from .folder import Run as Run

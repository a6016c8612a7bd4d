"""Draw where a robot swarm should end up, and get the controller that takes it there."""

import lazy_loader

# The names in __init__.pyi are imported on first use, so that `democho --help` does not wait for numpy and Numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

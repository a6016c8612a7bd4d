"""A fast 2D simulator of e-puck swarms: arrays in, arrays out.

Its public names are `robot`, `layout`, `tuning`, `compilation` and those in __init__.pyi, imported on first use.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

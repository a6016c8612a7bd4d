"""Run folders: what a design leaves on disk, and how it resumes."""

import lazy_loader

# On first use, as `simulate` needs a module of this package and none of the design.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

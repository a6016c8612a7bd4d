"""Draw where a robot swarm should end up, and get the controller that takes it there."""

import sys as _sys

import lazy_loader as _lazy_loader

# The names in __init__.pyi are imported on first use, so that `democho --help` does not wait for numpy and Numba.
_import_name, _, __all__ = _lazy_loader.attach_stub(__name__, __file__)
del _

if "IPython" in _sys.modules:
    from democho.notebook import register as _register

    _register(_sys.modules["IPython"].get_ipython())


def __getattr__(name: str) -> object:
    if name == "__version__":
        from importlib.metadata import version

        return version("democho")
    return _import_name(name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__, "__version__"})

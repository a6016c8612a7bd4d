"""`democho missions`."""

import democho


def missions() -> None:
    """List the shipped missions."""
    shipped = democho.missions()
    for name, description in shipped.items():
        print(f"{name:<{max(map(len, shipped))}}  {description}")

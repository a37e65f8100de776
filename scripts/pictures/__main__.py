"""Make the manual's pictures. Arguments pick the groups to make.

Each `NAME_pictures.py` in this folder is a group, whose `make()` writes into docs/pictures.
"""

import sys
from importlib import import_module
from pathlib import Path

found = Path(__file__).parent.glob("*_pictures.py")
for group in sys.argv[1:] or sorted(path.stem.removesuffix("_pictures") for path in found):
    import_module(f"{group}_pictures").make()

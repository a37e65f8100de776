"""`python -m shapewright` is the command line."""

import sys

from .addon.headless.cli import main

sys.exit(main())

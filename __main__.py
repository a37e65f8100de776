"""`python -m shapewright` is the command line."""

import sys

from .addon.cli.main import main

sys.exit(main())

"""Settings and geometry, in numpy and the standard library.

Each kind's `__init__` declares its settings and imports numpy only inside functions: that import
alone would take longer than all the rest of enabling the extension.
"""

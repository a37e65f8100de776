"""The command line, recipes, export and render.

bpy is imported only once a job needs it, so that a mistake is reported at once.
"""

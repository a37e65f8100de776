"""Every fractal's formula, by name. Each is written once, for numpy, nodes and GLSL."""

from .escape_time import MANDELBOX, MANDELBULB, QUATERNION_JULIA
from .ifs import APOLLONIAN, FOLDED_MENGER, KALEIDOSCOPE, MENGER, SIERPINSKI

FORMULAS = {
    formula.name: formula
    for formula in (
        MENGER,
        FOLDED_MENGER,
        MANDELBOX,
        SIERPINSKI,
        MANDELBULB,
        QUATERNION_JULIA,
        APOLLONIAN,
        KALEIDOSCOPE,
    )
}
# Those of all formulas. New ones go last, since the order numbers the sockets of nodes.
PARAMETERS = (
    *("turn", "plane", "growth", "julia", "power", "slice", "inversion", "angles", "offset"),
    "lattice",
)

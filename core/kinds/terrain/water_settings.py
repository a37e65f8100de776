"""A terrain's lakes and rivers."""

from .shape_settings import ShapeSettings


class InlandWaterSettings(ShapeSettings):
    pass

"""The blobs' material."""

from ...core.metaballs import Metaballs
from . import Extras, Paint


class MetaballsExtras(Extras):
    def paints(self, settings: Metaballs) -> list[Paint]:
        return [Paint("Blob", (0.75, 0.1, 0.06), roughness=0.3)]


EXTRAS = MetaballsExtras()

"""The files of a terrain (docs/heightmaps.md). The panel lists these, so it loads no numpy."""

from collections.abc import Callable

from ...headless.formats import Format, Request


def _by(writer: str, suffix: str) -> Callable[[Request], str]:
    def write(request: Request) -> str:
        from . import writers

        return writers.write_tiles(request, suffix, getattr(writers, writer))

    return write


FORMATS = {
    suffix: Format(label, _by(writer, suffix))
    for suffix, label, writer in (
        (".unity.raw", "Heightmap for Unity", "unity"),
        (".unreal.png", "Heightmap for Unreal", "unreal"),
        (".unreal.r16", "Raw Heightmap for Unreal", "unreal"),
        (".godot.exr", "Heightmap for Godot", "godot"),
        (".png", "16-bit Heightmap", "sixteen_bits"),
        (".r16", "Raw Heightmap", "sixteen_bits"),
        (".raw", "Raw Heightmap", "sixteen_bits"),
        (".exr", "Heights in Metres", "metres"),
        (".asc", "ESRI Grid", "esri"),
        (".normal.png", "Normal Map", "normal_map"),
        (".colour.png", "Colour Map", "colour_map"),
        (".color.png", "Colour Map", "colour_map"),
        (".splat.png", "Splat Map", "splat_map"),
        (".flow.png", "Flow Map", "flow_map"),
    )
}

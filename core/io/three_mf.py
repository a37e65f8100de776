"""3MF: a zip of XML that holds solids in millimetres, with names and colours.

It follows the 3MF core specification, with colour groups from the materials extension.
"""

import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any
from xml.sax.saxutils import quoteattr

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from ..colour import to_srgb
from ..steps import chunks

MAX_FACES = 4_000_000  # more could pass 2 GB of XML, where a zip needs an extension
MAX_FILAMENTS = 15
MODEL = "3D/3dmodel.model"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
SCHEMAS = "http://schemas.microsoft.com/3dmanufacturing"
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
CONTENT_TYPES = f"""{DECLARATION}<Types xmlns="{PACKAGE}/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
</Types>"""
RELATIONSHIPS = f"""{DECLARATION}<Relationships xmlns="{PACKAGE}/relationships">
<Relationship Id="model" Target="/{MODEL}" Type="{SCHEMAS}/2013/01/3dmodel"/>
</Relationships>"""
HEAD = f"""{DECLARATION}<model unit="millimeter" xmlns="{SCHEMAS}/core/2015/02" \
xmlns:m="{SCHEMAS}/material/2015/02" xmlns:slic3rpe="http://schemas.slic3r.org/3mf/2017/06">
<metadata name="Application">Shapewright</metadata>
<resources>
"""
NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class PrintPart:
    """A closed mesh in millimetres."""

    name: str
    positions: Floats
    triangles: Ints
    colours: Floats  # linear RGB: (triangles, 1, 3), or (triangles, 3, 3) for one at each corner


def write(path: str, objects: Sequence[Sequence[PrintPart]]) -> None:
    """Each object is parts that print in place together, and takes the name of the first."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=2) as archive:
        texts = {"[Content_Types].xml": [CONTENT_TYPES], "_rels/.rels": [RELATIONSHIPS]}
        for name, pieces in (*texts.items(), (MODEL, _model(objects))):
            with archive.open(name, "w") as file:  # undated, so equal models give equal bytes
                file.writelines(piece.encode() for piece in pieces)


def _model(objects: Sequence[Sequence[PrintPart]]) -> Iterator[str]:
    parts = [part for each in objects for part in each]
    palette, indices = _palette(parts)
    is_flat = all(part.colours.shape[1] == 1 for part in parts)
    is_painted = is_flat and 1 < len(palette) <= MAX_FILAMENTS
    yield HEAD + '<m:colorgroup id="1">\n'
    yield from _lines('<m:color color="#%06X"/>\n', palette[:, None])
    yield "</m:colorgroup>\n"
    numbers, items, remaining = count(2), [], iter(indices)
    for each in objects:
        members = []
        for part in each:
            members.append(next(numbers))
            yield from _mesh(members[-1], part, next(remaining), is_painted)
        if len(each) > 1:
            components = "".join(f'<component objectid="{number}"/>' for number in members)
            members.append(next(numbers))
            yield f'<object id="{members[-1]}" type="model" name={_quoted(each[0].name)}>'
            yield f"<components>{components}</components></object>\n"
        items.append(members[-1])
    # The build plate is the positive octant.
    x, y, z = 0.0 - np.min([part.positions.min(axis=0) for part in parts], axis=0)
    yield "</resources>\n<build>\n"
    for number in items:
        yield f'<item objectid="{number}" transform="1 0 0 0 1 0 0 0 1 {x:.9g} {y:.9g} {z:.9g}"/>\n'
    yield "</build>\n</model>\n"


def _palette(parts: Sequence[PrintPart]) -> tuple[Ints, list[Ints]]:
    """The colours as 0xRRGGBB, in the order of first use, and each part's places among them."""
    codes = [
        np.rint(255 * to_srgb(part.colours)).astype(np.int32) @ np.array([65536, 256, 1], np.int32)
        for part in parts
    ]
    found, first = np.unique(np.concatenate([each.ravel() for each in codes]), return_index=True)
    order = np.argsort(first)
    return found[order], [np.argsort(order)[np.searchsorted(found, each)] for each in codes]


def _mesh(number: int, part: PrintPart, colours: Ints, is_painted: bool) -> Iterator[str]:
    name = _quoted(part.name)
    yield f'<object id="{number}" type="model" name={name} pid="1" pindex="{colours[0, 0]}">\n'
    yield "<mesh><vertices>\n"
    yield from _lines('<vertex x="%.9g" y="%.9g" z="%.9g"/>\n', part.positions)
    yield "</vertices><triangles>\n"
    row, columns = '<triangle v1="%d" v2="%d" v3="%d"', [part.triangles]
    if np.ptp(colours):
        row += ' pid="1"' + "".join(f' p{corner + 1}="%d"' for corner in range(colours.shape[1]))
        columns.append(colours)
    if is_painted:
        # PrusaSlicer ignores the standard colours, and reads its own code for each filament.
        row += ' slic3rpe:mmu_segmentation="%s"'
        codes = ["4", "8", *(f"{later:X}C" for later in range(MAX_FILAMENTS - 2))]
        columns.append(np.array(codes, object)[colours])
    yield from _lines(row + "/>\n", np.hstack(columns))
    yield "</triangles></mesh></object>\n"


def _lines(row: str, table: NDArray[Any]) -> Iterator[str]:
    for part in chunks(len(table), 8192):
        yield row * len(table[part]) % tuple(table[part].ravel().tolist())


def _quoted(name: str) -> str:
    return quoteattr(NOT_IN_XML.sub(" ", name))

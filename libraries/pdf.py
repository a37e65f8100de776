"""Write pages as PDF, by pydyf."""

from collections.abc import Iterable, Sequence

import pydyf

from ..core.arrays import Floats
from ..core.pages import Caption, Fill, Shape, Stroke

POINTS = 72 / 25.4  # in a millimetre
FONT = {
    "Type": "/Font",
    "Subtype": "/Type1",
    "BaseFont": "/Helvetica",
    "Encoding": "/WinAnsiEncoding",
}


def write(path: str, size: tuple[float, float], pages: Iterable[Sequence[Shape]]) -> None:
    document, font = pydyf.PDF(), pydyf.Dictionary(FONT)
    document.add_object(font)
    resources = pydyf.Dictionary({"Font": pydyf.Dictionary({"Text": font.reference})})
    box = pydyf.Array([0, 0, *(round(side * POINTS, 2) for side in size)])
    for shapes in pages:
        content = pydyf.Stream(compress=True)
        content.set_matrix(POINTS, 0, 0, POINTS, 0, 0)
        content.set_line_join(1)
        for shape in shapes:
            _draw(content, shape)
        document.add_object(content)
        page = {"Type": "/Page", "Parent": document.pages.reference, "MediaBox": box}
        page |= {"Contents": content.reference, "Resources": resources}
        document.add_page(pydyf.Dictionary(page))
    with open(path, "wb") as file:
        document.write(file)


def _draw(content: pydyf.Stream, shape: Shape) -> None:
    colour = [byte / 255 for byte in bytes.fromhex(shape.colour[1:])]
    content.set_color_rgb(*colour, stroke=isinstance(shape, Stroke))
    match shape:
        case Stroke():
            content.set_line_width(float(shape.width))
            content.set_line_cap(1 if shape.is_round else 2)
            content.stream.append(_paths(shape.lines))
            content.stroke()
        case Fill():
            content.stream.extend(_paths(each[None]) for each in shape.contours)
            content.fill()
        case Caption():
            content.begin_text()
            content.set_font_size("Text", float(shape.size))
            content.move_text_to(float(shape.x), float(shape.y))
            content.show_text_string(shape.text.encode("cp1252"))
            content.end_text()


def _paths(lines: Floats) -> str:
    """One format call for all of the (lines, points, 2), which is far faster than one for each."""
    line = "%.2f %.2f m " + "%.2f %.2f l " * (lines.shape[1] - 1)
    return line * len(lines) % tuple(lines.ravel().tolist())

"""The Geometry Nodes that stand the cover on the terrain, and choose each instance's model."""

from typing import Any

from ....core.fields.formula import Value
from ....core.kinds.terrain.cover import ALONE, CROWDED, SPECIES
from ....core.kinds.terrain.ground import SNOW_BLEND
from ....core.kinds.terrain.models.growth import GROVE_TREES
from ....core.kinds.terrain.models.library import LIBRARY
from ...nodes import groups
from ...nodes.maths import NodeMaths, Terms, formula_group
from ...nodes.shading import smooth
from .ground_material import TONE

COVER, GRASS = "Terrain Cover", "Terrain Grass"
NEAR_SPECIES = ("grass", "stones")
# Metres, at a scale of 1, past which each of the coarser models is used.
DETAIL_DISTANCES = {
    "conifers": (48, 260),
    "broadleaves": (48, 260),
    "palms": (80, 260),
    "shrubs": (28, 110),
    "boulders": (60, 260),
    "outcrops": (110, 420),
}
GROVE_DISTANCE, GROVE_LEVEL = 750, 3  # metres past which crowded trees merge, and into which model
ALWAYS_SHOWN = 60  # metres round the camera, which the viewport does not thin
GRID: groups.Sockets = {"South West": "Vector", "Spacing": "Vector", "Vertices": "Vector"}
SHARED: groups.Sockets = {"Geometry": "Geometry", "Terrain": "Object", **GRID}
GEOMETRY = {"Geometry": "Geometry"}


def _position(m: NodeMaths) -> Value:
    return m.node("GeometryNodeInputPosition")["Position"]


def _read(m: NodeMaths, name: str, data_type: str = "FLOAT") -> Value:
    return m.term(m.tree.attribute(name, data_type))


def _stored(m: NodeMaths, points: Value, name: str, vector: Value) -> Value:
    return m.term(m.tree.with_attribute(points.handle, name, m.plug(vector), "FLOAT_VECTOR"))


def _at(m: NodeMaths, geometry: Value, vector: Value, index: Value) -> Value:
    inputs = {"Geometry": geometry, "Value": vector, "Index": index}
    return m.node("GeometryNodeSampleIndex", inputs, data_type="FLOAT_VECTOR", clamp=True)["Value"]


def _kept(m: NodeMaths, points: Value, selection: Value) -> Value:
    inputs = {"Geometry": points, "Selection": selection}
    return m.node("GeometryNodeSeparateGeometry", inputs)["Selection"]


def _moved(m: NodeMaths, points: Value, place: Value) -> Value:
    return m.node("GeometryNodeSetPosition", {"Geometry": points, "Position": place})["Geometry"]


def _random(m: NodeMaths, vector: Value) -> Value:
    return m.node("ShaderNodeTexWhiteNoise", {"Vector": vector})["Color"]


def _camera(m: NodeMaths) -> Value:
    camera = m.node("GeometryNodeInputActiveCamera")["Active Camera"]
    found = m.node("GeometryNodeObjectInfo", {"Object": camera}, transform_space="RELATIVE")
    return found["Location"]


def _triangle(m: NodeMaths, given: Terms) -> tuple[list[Value], list[Value], Value]:
    """The grid's vertices round each point, their weights, and whether it is over the grid."""
    place = (_position(m) - given["South West"]) / given["Spacing"] * m.vector(1, 1, 0)
    cell = m.max(m.min(m.floor(place), given["Vertices"] - 2.0), 0.0)
    (x, y, _), width = m.parts(place - cell), m.parts(given["Vertices"])[0]
    first = m.dot(cell, m.vector(1, width, 0))
    corners = [first, first + width + 1.0, first + m.mix(1.0, width, m.less(x, y))]
    most, least = m.max(x, y), m.min(x, y)
    return corners, [1.0 - most, least, most - least], m.less(most, 1.0) * m.less(0.0, least)


def _weighted(m: NodeMaths, values: list[Value], weights: list[Value]) -> Value:
    rest = m.multiply_add(values[1], weights[1], values[2] * weights[2])
    return m.multiply_add(values[0], weights[0], rest)


def _drop(m: NodeMaths, given: Terms) -> Terms:
    """By the grid's own vertices, wherever they now lie; or by rays, once it has been remeshed."""
    land = m.node("GeometryNodeObjectInfo", {"Object": given["Terrain"]})["Geometry"]
    corners, weights, _ = _triangle(m, given)
    a, b, c = places = [_at(m, land, _position(m), each) for each in corners]
    normal = m.normalize(m.cross(b - a, c - a))
    normal = normal * m.multiply_add(m.less(0.0, m.parts(normal)[2]), 2.0, -1.0)
    by_grid = _stored(m, given["Geometry"], "up", normal)
    by_grid = _moved(m, by_grid, _weighted(m, places, weights))

    width, strays = m.parts(given["Vertices"])[0], 0.0
    for across, along in ((1, 1), (0.25, 0.75), (0.6, 0.3)):
        vertex = m.floor((given["Vertices"] - 1.0) * m.vector(across, along, 0))
        found = _at(m, land, _position(m), m.dot(vertex, m.vector(1, width, 0)))
        error = ((found - given["South West"]) / given["Spacing"] - vertex) * m.vector(1, 1, 0)
        strays = m.max(strays, m.length(error) / width)
    x, y, _ = m.parts(_position(m))
    top = m.parts(m.node("GeometryNodeBoundBox", {"Geometry": land})["Max"])[2] + 1.0
    ray = {"Target Geometry": land, "Source Position": m.vector(x, y, top), "Ray Length": 1e7}
    hit = m.node("GeometryNodeRaycast", ray)
    by_rays = _stored(m, _kept(m, given["Geometry"], hit["Is Hit"]), "up", hit["Hit Normal"])
    by_rays = _moved(m, by_rays, hit["Hit Position"])
    choice = {"Switch": m.less(0.05, strays), "False": by_grid, "True": by_rays}
    return {"Geometry": m.node("GeometryNodeSwitch", choice, input_type="GEOMETRY")["Output"]}


def _dropped(m: NodeMaths, given: Terms, points: Value) -> Value:
    group = formula_group("Drop to Terrain", "GeometryNodeTree", SHARED, GEOMETRY, _drop)
    return m.call(group, {name: given[name] for name in SHARED} | {"Geometry": points})["Geometry"]


def _instances(m: NodeMaths, given: Terms) -> Terms:
    """A collection holds each variant's levels of detail in turn, and the index wraps round."""
    listed = {"Collection": given["Models"], "Separate Children": True}
    models = _moved(
        m, m.node("GeometryNodeCollectionInfo", listed)["Instances"], _position(m) * 0.0
    )
    dressed = {"Geometry": models, "Material": given["Material"]}
    choice = {"Switch": given["Use Material"], "False": models}
    choice["True"] = m.node("GeometryNodeSetMaterial", dressed)["Geometry"]
    models = m.node("GeometryNodeSwitch", choice, input_type="GEOMETRY")["Output"]
    level = m.min(given["Level"], given["Levels"] - 1.0)
    upright = {"Rotation": m.vector(0, 0, given["Turn"]), "Vector": _read(m, "up", "FLOAT_VECTOR")}
    leaning = m.node("FunctionNodeAlignRotationToVector", upright | {"Factor": given["Lean"]})
    turns = {
        "Switch": m.less(0.0, given["Lean"]),
        "False": upright["Rotation"],
        "True": leaning["Rotation"],
    }
    inputs = {
        "Points": given["Points"],
        "Selection": given["Selection"],
        "Instance": models,
        "Pick Instance": True,
        "Instance Index": m.multiply_add(given["Variant"], given["Levels"], level),
        "Rotation": m.node("GeometryNodeSwitch", turns, input_type="ROTATION")["Output"],
        "Scale": given["Scale"],
    }
    return {"Geometry": m.node("GeometryNodeInstanceOnPoints", inputs)["Instances"]}


def _instanced(m: NodeMaths, given: Terms, species: str, inputs: Terms) -> Any:
    sockets = {"Points": "Geometry", "Selection": ("Bool", True), "Models": "Collection"}
    sockets |= {"Material": "Material", "Use Material": "Bool"}
    sockets |= dict.fromkeys(("Levels", "Level", "Variant", "Turn", "Lean"), "Float")
    group = formula_group(
        "Cover Instances", "GeometryNodeTree", sockets | {"Scale": "Vector"}, GEOMETRY, _instances
    )
    own = {"Models": given[species.title()], "Levels": given[f"Levels of {species.title()}"]}
    if LIBRARY[species].is_rock:  # only ours have levels, and they wear the terrain's own rock
        is_ours = m.less(1.0, own["Levels"])
        own |= {"Material": given["Rock"], "Use Material": given["Use Rock"] * is_ours}
    return m.call(group, own | inputs)["Geometry"].handle


def _model_sockets(names: tuple[str, ...]) -> groups.Sockets:
    sockets: dict[str, Any] = {name.title(): "Collection" for name in names}
    sockets |= {"Rock": "Material", "Use Rock": "Bool"}
    return sockets | {f"Levels of {name.title()}": ("Int", 1) for name in names}


def _cover(m: NodeMaths, given: Terms) -> Terms:
    in_viewport = m.node("GeometryNodeIsViewport")["Is Viewport"]
    distance = m.length(_position(m) - _camera(m))
    rank, brightness, dryness = m.parts(_random(m, _position(m) * m.vector(1, 1, 0)))
    is_hidden = in_viewport * m.less(given["Viewport Share"], rank) * m.less(ALWAYS_SHOWN, distance)
    points = m.node(
        "GeometryNodeMeshToPoints", {"Mesh": given["Geometry"], "Selection": 1.0 - is_hidden}
    )
    tone = m.vector(brightness * 0.6 + 0.7, m.power(dryness, 5.0) * 0.3, _read(m, "snow_altitude"))
    points = _stored(m, points["Points"], TONE, tone)
    choice = {
        "Switch": given["Follow Terrain"],
        "False": points,
        "True": _dropped(m, given, points),
    }
    points = m.node("GeometryNodeSwitch", choice, input_type="GEOMETRY")["Output"]
    is_drowned = m.less(m.parts(_position(m))[2], given["Sea Level"])  # by sculpting
    standing = m.multiply_add(is_drowned, 99.0, _read(m, "species"))
    points = m.term(m.tree.with_attribute(points.handle, "species", standing.handle, "INT"))
    scale, parts = _read(m, "scale"), []
    felt = distance * (in_viewport + 1.0) / (m.sqrt(scale) * given["Detail"])
    # Each tree merges at a distance of its own, so that no ring shows.
    crowd, far = _read(m, "crowd"), given["Grove Distance"] * m.multiply_add(dryness, 0.5, 0.75)
    is_merged = m.less(ALONE, crowd) * m.less(far * given["Detail"], distance)
    is_grove = m.max(is_merged, m.less(CROWDED, crowd))
    is_spare = is_merged * m.less(crowd, CROWDED + 0.5) * m.less(1 / GROVE_TREES, rank)
    numbers, variant, turn = (_read(m, name) for name in ("species", "variant", "turn"))
    for number, species in enumerate(SPECIES):
        is_chosen = m.term(m.tree.math("COMPARE", numbers.handle, number, 0.1))
        level = sum(m.less(each, felt) for each in DETAIL_DISTANCES[species])
        if LIBRARY[species].is_tree:
            has_groves = m.less(GROVE_LEVEL, given[f"Levels of {species.title()}"])
            is_chosen = m.less(is_spare * has_groves, is_chosen)
            level = m.max(level, is_grove * GROVE_LEVEL)
        inputs = {
            "Points": points,
            "Selection": is_chosen,
            "Level": level,
            "Variant": variant,
            "Turn": turn,
            "Lean": {"boulders": 0.7, "shrubs": 0.4}.get(species, 0),
            "Scale": scale,
        }
        parts.append(_instanced(m, given, species, inputs))
    return {"Geometry": m.term(m.tree.joined(*parts))}


def cover_group() -> Any:
    inputs = {
        **SHARED,
        "Sea Level": "Float",
        "Viewport Share": ("Float", 1),
        "Detail": ("Float", 1),
        "Grove Distance": ("Float", GROVE_DISTANCE),
        "Follow Terrain": ("Bool", True),
    }
    return formula_group(
        COVER, "GeometryNodeTree", inputs | dict(_model_sockets(SPECIES)), GEOMETRY, _cover
    )


def _sow(m: NodeMaths, given: Terms) -> Terms:
    """Points round the camera, on a jittered lattice that is fixed to the land.

    `Geometry` has a vertex for each of the terrain's, with the chances in `near_cover`.
    """
    step, reach, camera = given["Step"], given["Reach"], _camera(m)
    side = m.floor(reach / step) * 2.0 + 3.0
    index = m.node("GeometryNodeInputIndex")["Index"]
    row = m.floor((index + 0.5) / side)
    cell = m.vector(index - row * side, row, 0) + m.floor(camera / step - m.floor(side * 0.5))
    cell = m.multiply_add(cell, m.vector(1, 1, 0), m.vector(0, 0, step))
    place = (cell + _random(m, cell)) * step
    points = m.node("GeometryNodePoints", {"Count": side * side, "Position": place})["Geometry"]
    points = _stored(m, points, "chance", _random(m, cell + 0.5))

    corners, weights, is_inside = _triangle(m, given)
    land, cover = given["Geometry"], _read(m, "near_cover", "FLOAT_VECTOR")
    chances = [m.dot(_at(m, land, cover, each), given["Kind"]) for each in corners]
    is_clear = m.less(0.0, m.min(m.min(chances[0], chances[1]), chances[2])) * is_inside
    tones = [_at(m, land, _read(m, TONE, "FLOAT_VECTOR"), each) for each in corners]
    threshold = m.parts(_read(m, "chance", "FLOAT_VECTOR"))[0]
    chance = _weighted(m, chances, weights)
    points = m.term(m.tree.with_attribute(points.handle, "density", chance.handle))
    points = _kept(m, points, is_clear * m.less(threshold, _read(m, "density")))
    points = _dropped(m, given, _stored(m, points, TONE, _weighted(m, tones, weights)))
    distance = m.length(_position(m) - camera)
    is_within = m.less(distance, reach) * m.less(given["From"], distance)
    return {
        "Geometry": _kept(m, points, is_within),
        "Fade": smooth(m, reach, reach * 0.6, distance),
    }


def _grass(m: NodeMaths, given: Terms) -> Terms:
    sockets = {**SHARED, "Kind": "Vector", "Step": "Float", "Reach": "Float", "From": "Float"}
    outputs = GEOMETRY | {"Fade": "Float"}
    sow = formula_group("Sow Near Camera", "GeometryNodeTree", sockets, outputs, _sow)
    in_viewport = m.node("GeometryNodeIsViewport")["Is Viewport"]
    reach = given["Distance"] * m.multiply_add(in_viewport, -0.6, 1.0)
    _, size, turn = m.parts(chance := _read(m, "chance", "FLOAT_VECTOR"))
    variant, brightness, _ = m.parts(_random(m, chance))
    _, dryness, altitude = m.parts(_read(m, TONE, "FLOAT_VECTOR"))
    vigour = m.term(m.tree.noise(_position(m).handle, 0.22, 2))
    tone = m.vector(brightness * 0.3 + 0.85, dryness + (0.5 - vigour) * 0.9, -9)
    line = m.multiply_add(m.power(given["Snow Line"], 16.0), 0.6, given["Snow Line"])
    parts = []
    # The species, its level, its spacing, its share of the distance, and how much wider it is.
    for species, level, step, start, end, width in (
        ("grass", 0, 0.3, 0, 0.3, 1),
        ("grass", 1, 0.75, 0.17, 1, 2.4),
        ("stones", 0, 0.42, 0, 0.4, 1),
    ):
        kind = m.vector(float(species == "grass"), float(species == "stones"), 0)
        ring = {"Kind": kind, "Step": step, "From": reach * start, "Reach": reach * end}
        sown = m.call(sow, {name: given[name] for name in SHARED} | ring)
        if species == "grass":
            height = m.max(vigour * 3.0 - 0.75 + size * 0.45, 0.3) * sown["Fade"]
            spread = m.mix(0.6, width, smooth(m, 0.1, 0.6, _read(m, "density")))  # tufts, if sparse
            scale = m.vector(spread, spread, height)
        else:
            scale = m.multiply_add(m.power(size, 7.0), 2.2, 0.35) * sown["Fade"]
        points = _kept(m, sown["Geometry"], m.less(altitude, line - SNOW_BLEND / 6))
        inputs = {"Points": _stored(m, points, TONE, tone), "Level": level, "Scale": scale}
        inputs |= {"Variant": m.floor(variant * 240.0), "Turn": turn * 6.283, "Lean": 1}
        parts.append(_instanced(m, given, species, inputs))
    return {"Geometry": m.term(m.tree.joined(*parts))}


def grass_group() -> Any:
    inputs = {**SHARED, "Distance": "Float", "Snow Line": "Float"}
    return formula_group(
        GRASS, "GeometryNodeTree", inputs | dict(_model_sockets(NEAR_SPECIES)), GEOMETRY, _grass
    )

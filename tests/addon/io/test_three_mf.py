from pathlib import Path

import bpy
import lib3mf
import numpy as np
import pytest
import trimesh

import shapewright as sw
from shapewright.addon.cli.main import main
from support import assert_closed


class Read:
    """A file as the 3MF Consortium's library reads it, in strict mode."""

    def __init__(self, path):
        self.model = lib3mf.get_wrapper().CreateModel()
        reader = self.model.QueryReader("3mf")
        reader.SetStrictModeActive(True)
        reader.ReadFromFile(path)
        assert reader.GetWarningCount() == 0
        assert self.model.GetUnit() == lib3mf.ModelUnit.MilliMeter
        self.meshes, found = {}, self.model.GetMeshObjects()
        while found.MoveNext():
            mesh = found.GetCurrentMeshObject()
            assert mesh.IsManifoldAndOriented()
            self.meshes[mesh.GetName()] = mesh

    def surface(self, name):
        mesh = self.meshes[name]
        points = [each.Coordinates[:] for each in mesh.GetVertices()]
        faces = [each.Indices[:] for each in mesh.GetTriangleIndices()]
        return trimesh.Trimesh(points, faces, process=False)

    def colours(self, name):
        """(triangles, 3 corners, RGB)."""
        group = self.model.GetColorGroupByID(1)
        corners = [each.PropertyIDs[:] for each in self.meshes[name].GetAllTriangleProperties()]
        found = {each: group.GetColor(each) for each in np.unique(corners).tolist()}
        return np.array(
            [[(c.Red, c.Green, c.Blue) for c in map(found.get, row)] for row in corners]
        )

    def items(self):
        found, items = self.model.GetBuildItems(), []
        while found.MoveNext():
            items.append(found.GetCurrent().GetObjectResource().GetName())
        return items


def cube(name, **place):
    bpy.ops.mesh.primitive_cube_add(size=0.02, **place)
    bpy.context.object.name = name
    return bpy.context.object


def test_a_vase_is_written_at_its_true_size_and_the_same_each_time():
    vase = ["lathe", "--preset", "vase", "--length", "180mm", "--rings", "40", "--segments", "24"]
    assert main([*vase, "-o", "a.3mf", "-o", "b.3mf", "-o", "a.stl"]) == 0
    read = Read("a.3mf")
    surface = read.surface("Lathe")
    assert_closed(surface)
    assert surface.volume == pytest.approx(trimesh.load("a.stl").volume, rel=1e-5)
    box = read.model.GetOutbox()
    assert box.MinCoordinate[:] == pytest.approx([0, 0, 0], abs=1e-4)
    assert box.MaxCoordinate[2] == pytest.approx(180)
    assert Path("a.3mf").read_bytes() == Path("b.3mf").read_bytes()


def test_children_are_named_parts_with_the_colours_of_their_faces():
    name = 'A <b> & "c" %s é'
    base, child, other = cube(name), cube("Top", location=(0, 0, 0.02)), cube("Other")
    child.parent, other.scale = base, (-1, 2, 1)
    for colour in ((1, 0, 0, 1), (0, 0.2158, 1, 1)):
        material = bpy.data.materials.new("Paint")
        material.diffuse_color = colour
        if material.node_tree:
            material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = colour
        base.data.materials.append(material)
    next(face for face in base.data.polygons if face.normal.z > 0.5).material_index = 1
    bpy.ops.mesh.primitive_plane_add()
    note = sw.export([child, base, other, bpy.context.object], "a.3mf", print_size=80)
    assert note.startswith("Plane is not a solid, and is left out.")
    read = Read("a.3mf")
    assert (list(read.meshes), read.items()) == ([name, "Top", "Other"], [name, "Other"])
    assert read.surface("Other").volume == pytest.approx(2 * 40**3)
    is_top = read.surface(name).face_normals[:, 2] > 0.5
    assert (read.colours(name)[is_top] == (0, 128, 255)).all()
    assert (read.colours(name)[~is_top] == (255, 0, 0)).all()


def test_a_terrain_keeps_its_colours_and_text_is_welded():
    land = sw.add(sw.Terrain.preset("hills", solid=True, resolution=17))
    bpy.ops.object.text_add()
    bpy.context.object.data.extrude = 0.1
    sw.export([land, bpy.context.object], "a.3mf")
    read = Read("a.3mf")
    assert len(np.unique(read.colours(land.name).reshape(-1, 3), axis=0)) > 20
    assert_closed(read.surface("Text"))


def test_an_open_surface_is_refused_and_nothing_is_written():
    with pytest.raises(sw.ShapewrightError, match="open surface"):
        sw.export(sw.add(sw.Sheet()), "a.3mf")
    assert not list(Path().iterdir())


@pytest.mark.parametrize("suffix", [".stl", ".3mf"])
def test_a_rescaled_print_says_how_thick_its_wall_is(suffix):
    cup = sw.add(sw.Lathe(hollow=True, length=0.2, wall=0.004, rings=20, segments=64))
    assert not sw.export(cup, "a" + suffix)
    assert "about 1 mm" in sw.export(cup, "a" + suffix, print_size=50)

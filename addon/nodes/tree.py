"""Build node trees from code, laid out in columns for a user to open."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from graphlib import TopologicalSorter
from typing import Any

COLUMN_WIDTH, ROW_HEIGHT = 300, 330
# The custom property by which our materials and groups are found, whatever they are renamed to.
TAG = "shapewright"


class Tree:
    """Sockets go by their identifiers, which neither language nor version changes."""

    def __init__(self, node_tree: Any) -> None:
        self.nodes, self.links = node_tree.nodes, node_tree.links
        self.nodes.clear()

    def node(
        self, node_type: str, inputs: Mapping[str, Any] = {}, **options: Any
    ) -> dict[str, Any]:
        """Add a node, give each input a value or an earlier output, and return its outputs.

        Each assignment has Blender update the whole tree, so none is made in vain.
        """
        node = self.nodes.new(node_type)
        for name, value in options.items():
            if getattr(node, name) != value:
                setattr(node, name, value)
        sockets = {socket.identifier: socket for socket in node.inputs}
        for identifier, value in inputs.items():
            self.feed(sockets[identifier], value)
        return {socket.identifier: socket for socket in node.outputs}

    def feed(self, socket: Any, value: Any) -> None:
        """Give an input a value, or link an output to it."""
        if hasattr(value, "is_output"):
            self.links.new(value, socket)
        else:
            socket.default_value = value

    def math(self, operation: str, *operands: Any) -> Any:
        result = self.node("ShaderNodeMath", operation=operation)["Value"]
        sockets = result.node.inputs
        numbers = [0.5 if hasattr(each, "is_output") else each for each in operands]
        sockets.foreach_set("default_value", [*numbers, 0.5, 0.5][:3])  # with no update
        for socket, each in zip(sockets, operands, strict=False):
            if hasattr(each, "is_output"):
                self.links.new(each, socket)
        return result

    def remap(self, value: Any, source: tuple[float, float], target: tuple[Any, Any]) -> Any:
        names = ("Value", "From Min", "From Max", "To Min", "To Max")
        inputs: dict[str, Any] = dict(zip(names, (value, *source, *target), strict=True))
        return self.node("ShaderNodeMapRange", inputs)["Result"]

    def noise(self, vector: Any, scale: float, detail: float, roughness: float = 0.5) -> Any:
        inputs = {"Vector": vector, "Scale": scale, "Detail": detail, "Roughness": roughness}
        return self.node("ShaderNodeTexNoise", inputs)["Fac"]

    def scaled(self, vector: Any, factors: Any) -> Any:
        inputs = {"Vector": vector, "Vector_001": factors}
        return self.node("ShaderNodeVectorMath", inputs, operation="MULTIPLY")["Vector"]

    def ramp(self, factor: Any, stops: Sequence[tuple[float, tuple[float, ...]]]) -> Any:
        colour = self.node("ShaderNodeValToRGB", {"Fac": factor})["Color"]
        elements = colour.node.color_ramp.elements
        elements.remove(elements[1])
        for index, (position, rgb) in enumerate(stops):
            element = elements.new(position) if index else elements[0]
            element.position, element.color = position, (*rgb, 1)
        return colour

    def tinted(self, colour: Any, tint: Any) -> Any:
        """A product, from which glTF export keeps a plain colour where it cannot keep a pattern."""
        inputs = {"Factor_Float": 1, "A_Color": colour, "B_Color": tint}
        mix = self.node("ShaderNodeMix", inputs, data_type="RGBA", blend_type="MULTIPLY")
        return mix["Result_Color"]

    def joined(self, *geometries: Any) -> Any:
        whole = self.node("GeometryNodeJoinGeometry")["Geometry"]
        for each in geometries:
            self.links.new(each, whole.node.inputs[0])
        return whole

    def attribute(self, name: str, data_type: str = "FLOAT") -> Any:
        read = self.node("GeometryNodeInputNamedAttribute", {"Name": name}, data_type=data_type)
        return read["Attribute"]

    def with_attribute(
        self, geometry: Any, name: str, value: Any, data_type: str = "FLOAT", domain: str = "POINT"
    ) -> Any:
        inputs = {"Geometry": geometry, "Name": name, "Value": value}
        options = {"data_type": data_type, "domain": domain}
        return self.node("GeometryNodeStoreNamedAttribute", inputs, **options)["Geometry"]

    def transformed(self, vector: Any, vector_type: str, source: str, target: str) -> Any:
        """A POINT, VECTOR or NORMAL, taken between the spaces WORLD, OBJECT and CAMERA."""
        options = {"vector_type": vector_type, "convert_from": source, "convert_to": target}
        return self.node("ShaderNodeVectorTransform", {"Vector": vector}, **options)["Vector"]

    def arrange(self) -> None:
        """Put each node one column to the left of the nearest node that it feeds."""
        feeds = defaultdict(list)
        for link in self.links:
            feeds[link.from_node].append(link.to_node)
        newest = reversed(self.nodes.values())
        column: dict[Any, int] = {}
        places: dict[Any, tuple[int, int]] = {}
        filled: dict[int, int] = defaultdict(int)
        for node in TopologicalSorter({node: feeds[node] for node in newest}).static_order():
            column[node] = max((column[fed] + 1 for fed in feeds[node]), default=0)
            places[node] = -column[node] * COLUMN_WIDTH, -filled[column[node]] * ROW_HEIGHT
            filled[column[node]] += 1
        # Set one at a time, each would have Blender update the whole tree.
        self.nodes.foreach_set("location", [part for node in self.nodes for part in places[node]])
        self.nodes.foreach_set("select", [False] * len(places))

"""The Edit tool in a viewport. `core.dragging` decides what happens, and this does it."""

from contextlib import ExitStack
from typing import Any

import numpy as np
from bpy_extras import view3d_utils
from mathutils import Vector
from mathutils.geometry import intersect_line_plane

from ....core.arrays import Floats
from ....core.errors import ShapewrightError
from ....core.tools.dragging import Editor, Pixel, Undo
from ...bpy_types import Object, all_objects, update_view_layer, view_layer
from ...live import companions, stored
from ...live.handles import handle_index, handover, poses
from ...live.handles.rows import MAX_HANDLES, ORDER, HandleRows
from ...live.live_object import LiveObject
from ...ui import overlay
from .. import modal
from . import markers

REACH = 14  # pixels


class Handles:
    """An object's handles as a `core.dragging.Board`."""

    def __init__(self, obj: Object, own: HandleRows[Any], region: Any) -> None:
        self.obj, self.own, self.region = obj, own, region
        rows: Any = stored.kind_of(obj).declared[own.rows].spec
        self.min_rows, self.max_rows = rows.min_rows, min(rows.max_rows, MAX_HANDLES)
        self.is_chain = own.is_chain
        self.depth = Vector()  # a point of the plane that the held handle moves in
        # Out of the scene, but whole until the tool ends, so that they can come back.
        self.removed: list[Any] = []
        self.changed: list[tuple[Any, str]] = []

    def handles(self) -> list[Any]:
        return handle_index.of(self.obj).handles

    def pixels(self) -> Floats:
        update_view_layer()
        return markers.on_screen(handle_index.of(self.obj), self.region)

    def grab(self, index: int) -> Undo:
        handle = self.handles()[index]
        self.depth = handle.matrix_world.translation.copy()
        return self._restoring(handle, "location")

    def drag(self, index: int, to: Pixel) -> None:
        poses.place(self.handles()[index], self._under(to))

    def scale(self, index: int, factor: float) -> Undo:
        handle = self.handles()[index]
        undo = self._restoring(handle, "scale")
        handle.scale *= factor
        return undo

    def _restoring(self, handle: Object, name: str) -> Undo:
        before = getattr(handle, name).copy()
        self.changed.append((handle, name))

        def undo() -> None:
            setattr(handle, name, before)
            self.changed.remove((handle, name))

        return undo

    def add(self, index: int, at: Pixel, negative: bool) -> Undo:
        now, settings = (
            poses.read(self.obj, handle_index.of(self.obj)),
            LiveObject.of(self.obj).settings,
        )
        self.depth = self._depth_for(index, at, now.places, negative)
        (handle,) = handover.create(self.obj, self.own, index)
        self.own.style([handle], settings)
        poses.place(handle, self._under(at))
        if not self.is_chain:
            size = float(np.median(np.abs(now.sizes))) if len(now.sizes) else 1
            poses.resize(handle, -size / 2 if negative else size)
        return lambda: companions.remove([handle])

    def remove(self, index: int) -> Undo:
        handle = self.handles()[index]
        collections = handle.users_collection
        if view_layer().objects.active == handle:
            view_layer().objects.active = self.obj
        for collection in collections:
            collection.objects.unlink(handle)
        self.removed.append(handle)
        handle_index.forget()

        def undo() -> None:
            self.removed.remove(handle)
            setattr(handle, ORDER, handover.order_for(self.obj, index))
            for collection in collections:
                collection.objects.link(handle)
            handle_index.forget()

        return undo

    def _depth_for(self, index: int, at: Pixel, places: Floats, negative: bool) -> Vector:
        """A new ball starts midway through the solid under the pointer, so that clicks do not pile
        up towards the viewer; a negative one on its surface; and any other among its neighbours."""
        to_world = self.obj.matrix_world
        if self.own.lies_flat(self.obj) or not len(places):
            return to_world.translation.copy()
        if self.is_chain:
            return to_world @ Vector(places[max(index - 1, 0) : index + 1].mean(axis=0).tolist())
        start, end = (to_world.inverted_safe() @ point for point in self._sight(at))
        if self.obj.data.polygons and self.obj.visible_get():
            is_hit, point, *_ = self.obj.ray_cast(start, end - start)
            if is_hit:
                inside = point + (end - start) * 1e-4
                is_through, far, *_ = self.obj.ray_cast(inside, end - start)
                return to_world @ ((point + far) / 2 if is_through and not negative else point)
        return to_world @ Vector(places.mean(axis=0).tolist())

    def _sight(self, pixel: Pixel) -> tuple[Vector, Vector]:
        start, direction = modal.ray_through(self.region, pixel)
        return start, start + direction * self.region.data.view_distance

    def _under(self, pixel: Pixel) -> Vector:
        """The point under a pixel, in the object's space, at the held handle's depth or height."""
        to_local = self.obj.matrix_world.inverted_safe()
        if self.own.lies_flat(self.obj):
            start, end = (to_local @ point for point in self._sight(pixel))
            point = intersect_line_plane(start, end, to_local @ self.depth, Vector((0, 0, 1)))
            if point and abs((end - start).normalized().z) > 0.05:
                return point
        region = self.region
        return to_local @ view3d_utils.region_2d_to_location_3d(
            region, region.data, pixel, self.depth
        )


class Editing(modal.Session):
    ticks_a_second = 30

    def __init__(self, context: Any, cleanup: ExitStack) -> None:
        super().__init__(context, cleanup)
        obj = handle_index.owner_of(context.active_object)
        own = handle_index.handle_adapter(obj)
        assert own is not None
        if own.has_input(obj) or not handover.is_held(obj, own) or not handover.is_stamped(obj):
            raise ShapewrightError(f"{obj.name} has no handles of its own to edit.")
        self.area, self.keys_by_itself = (
            context.area,
            context.tool_settings.use_keyframe_insert_auto,
        )
        self.board = Handles(obj, own, self.region)
        self.editor = Editor(self.board, REACH * overlay.scale())
        self.upcoming: Floats = np.empty((0, 2))
        self.known = handle_index.of(obj).uids
        self.uid = obj.session_uid

    def offers(self, action: str) -> bool:
        return not (self.board.is_chain and action in ("grab_negative", "grow", "shrink"))

    def shares_pointer(self) -> bool:
        return self.editor.grip is None and "UI" in self._regions_under()

    def _catch_up(self) -> bool:
        """The sidebar may have replaced handles, or the object. Returns whether to go on."""
        board = self.board
        obj = next((each for each in all_objects() if each.session_uid == self.uid), None)
        goes_on = obj and handle_index.handle_adapter(obj) and handover.is_stamped(obj)
        if not goes_on or handle_index.of(board.obj).uids != self.known:
            self.editor.history.clear()
            self.editor.undo()
            board.changed.clear()
        if goes_on:
            self.known = handle_index.of(board.obj).uids
        else:
            self.outcome = "keep"
        return bool(goes_on)

    def move(self) -> None:
        if self.editor.grip is not None:
            self.editor.move(self.controls.pointer)

    def tick(self, context: Any, seconds: float) -> None:
        """Hovering is looked at here, since turning the view moves handles under the pointer."""
        editor, self.upcoming = self.editor, np.empty((0, 2))
        if self._catch_up() and editor.grip is None:
            editor.move(self.controls.pointer)
            if editor.hovered is None and self.board.is_chain and self._is_in_view():
                index = editor.insertion()
                self.upcoming = self.board.pixels()[max(index - 1, 0) : index + 1]

    def press(self, action: str) -> None:
        if not self._catch_up():
            return
        editor = self.editor
        editor.move(self.controls.pointer)
        match action:
            case "grab" | "grab_negative" if not self._is_in_view():
                self.outcome = "keep"
            case "grab" | "grab_negative":
                editor.grab(negative=action == "grab_negative")
            case "remove" | "delete":
                editor.remove()
            case "grow" | "shrink":
                editor.scale(1 if action == "grow" else -1)
            case "undo" | "discard" if action == "undo" or editor.grip is not None:
                editor.undo()
            case _:
                super().press(action)
        self.known = handle_index.of(self.board.obj).uids

    def release(self, action: str) -> None:
        if action.startswith("grab"):
            self.editor.let_go()

    def _is_in_view(self) -> bool:
        return self._regions_under() == ["WINDOW"]

    def _regions_under(self) -> list[str]:
        x, y = np.add(self.controls.pointer, (self.region.x, self.region.y))
        return [
            each.type
            for each in self.area.regions
            if each.x <= x < each.x + each.width and each.y <= y < each.y + each.height
        ]

    def draw_screen(self) -> None:
        if not self._catch_up():
            return
        editor, board = self.editor, self.board
        if not self.space.overlay.show_overlays:
            markers.draw(board.obj, self.region)
        highlight = (*overlay.theme().object_active, 1)
        for neighbour in self.upcoming[np.isfinite(self.upcoming[:, 0])]:
            markers.lines(np.array([neighbour, editor.pointer]), highlight)
        if editor.hovered is not None:
            point = markers.on_screen(handle_index.of(board.obj), self.region)[editor.hovered]
            markers.dots(point[None], 2.2 * markers.DOT, (*highlight[:3], 0.5))
        if message := editor.message or board.obj.shapewright.problem:
            overlay.card([message])

    def close(self, keep: bool) -> None:
        board = self.board
        while self.editor.history and not keep:
            self.editor.undo()
        for handle, name in set(board.changed) if self.keys_by_itself else ():
            if handle not in board.removed:
                handle.keyframe_insert(name)
        # Removing a handle removes its keyframes, but never an empty that was the user's.
        for handle in [each for each in board.removed if companions.ADOPTED in each]:
            board.removed.remove(handle)
            companions.release(handle)
            board.obj.users_collection[0].objects.link(handle)
        companions.remove(board.removed)

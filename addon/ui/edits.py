"""What an edit in the sidebar sets going."""

from ..bpy_types import Object
from ..live import inputs, jobs, links, properties, stored
from ..live.live_object import LiveObject
from ..preview import viewport


def edited(obj: Object, name: str) -> None:
    """`name` is the property that the user has changed."""
    if (live := LiveObject.find(obj)) is None:
        return
    if name not in live.kind.declared:
        linked = links.names(obj) + links.list_names(obj)
        inputs.relink(obj, next(each for each in linked if properties.input_name(each) == name))
    elif name in live.kind.files() and live.record.values:
        before = {name: stored.path(obj, stored.built(obj)[name])}
        chosen = {name: stored.path(obj, getattr(live.properties, name))}
        resets = live.kind.resets(before, chosen)
        properties.write(live.properties, live.kind, resets, {})
        # Another file may well have another scale.
        jobs.request(obj, viewport.reveal, is_true_size=bool(resets))
    else:
        if brings := live.kind.declared[name].brings:
            properties.write(live.properties, live.kind, brings[getattr(live.properties, name)], {})
        jobs.request(obj)

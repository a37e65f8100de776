"""Compile GLSL in the one way that OpenGL, Vulkan and Metal all accept."""

from collections.abc import Mapping, Sequence
from typing import Any

import gpu


def compile_shader(
    vertex: str,
    fragment: str,
    *,
    attributes: Mapping[str, str],
    smooth: Mapping[str, str] = {},
    flat: Mapping[str, str] = {},
    constants: Mapping[str, str] = {},
    outputs: Sequence[str] = ("result",),
    samplers: Sequence[str] = (),
    blocks: Mapping[str, Sequence[str]] = {},
    defines: Mapping[str, str] = {},
    writes_depth: bool = False,
) -> Any:
    """It needs a graphics context, so call it while drawing and never at import.

    `smooth` and `flat` pass from the vertex stage to the fragment stage, and `constants` are push
    constants. Each output is a vec4, each sampler a 2D float texture, and each of the `blocks` a
    uniform buffer with these vec4 members. Types are spelled as Blender does: {"corner": "VEC2"}.
    """
    types: Any = gpu.types
    info = types.GPUShaderCreateInfo()
    for slot, (name, glsl_type) in enumerate(attributes.items()):
        info.vertex_in(slot, glsl_type, name)
    varyings = types.GPUStageInterfaceInfo("shapewright_varyings")
    for declare, declared in ((varyings.smooth, smooth), (varyings.flat, flat)):
        for name, glsl_type in declared.items():
            declare(glsl_type, name)
    if smooth or flat:
        info.vertex_out(varyings)
    for name, glsl_type in constants.items():
        info.push_constant(glsl_type, name)
    for slot, name in enumerate(outputs):
        info.fragment_out(slot, "VEC4", name)
    for slot, name in enumerate(samplers):
        info.sampler(slot, "FLOAT_2D", name)
    if blocks:
        info.typedef_source("".join(_struct(name, members) for name, members in blocks.items()))
    for slot, name in enumerate(blocks):
        info.uniform_buf(slot, f"Block_{name}", name)
    for name, value in defines.items():
        info.define(name, value)
    if writes_depth and hasattr(info, "depth_write"):  # before 4.5 it needs no declaring
        info.depth_write("ANY")
    info.vertex_source(vertex)
    info.fragment_source(fragment)
    return gpu.shader.create_from_info(info)


def _struct(name: str, members: Sequence[str]) -> str:
    return f"struct Block_{name} {{ {' '.join(f'vec4 {each};' for each in members)} }};\n"

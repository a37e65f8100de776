"""OpenXR sessions: on Monado's simulated headset, then with controllers that the test moves."""

import math
import os
import socket
import struct
import subprocess
from contextlib import contextmanager
from importlib import import_module

import bpy

PORT = 4242  # of Monado's remote driver, in a network that holds only this Blender
# Places in its packet: the head's position, each controller, and a controller's own fields.
PACKET, HEAD, CONTROLLERS, POSITION, TRIGGER, IS_ACTIVE = 376, 120, (136, 256), 16, 72, 105


@contextmanager
def monado(**options):
    os.environ["XDG_RUNTIME_DIR"] = os.environ["XDG_CONFIG_HOME"] = os.getcwd()
    options |= {
        "XRT_COMPOSITOR_FORCE_XCB": "1",
        "XRT_NO_STDIN": "1",
        "XRT_COMPOSITOR_SCALE_PERCENTAGE": "50",
    }
    with open("monado.log", "a") as log:
        command = ["setpriv", "--pdeathsig", "KILL", "monado-service"]
        service = subprocess.Popen(command, env=os.environ | options, stdout=log, stderr=log)
    try:
        yield service
    finally:
        service.kill()
        service.wait()
        os.remove("monado_comp_ipc")


def play(window, sw):
    memory = import_module(f"{sw.__name__}.addon.kinds.explorer.memory").memory

    def playing():
        return memory.pause.__self__

    steering = import_module(f"{sw.__name__}.core.kinds.explorer.steering")
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "needs a private network"
    manager = bpy.context.window_manager
    bpy.context.preferences.system.viewport_aa = "OFF"  # slow in software
    settings = manager.xr_session_settings
    before = settings.base_pose_type, settings.show_floor, settings.clip_start

    def start():
        yield from window.until(lambda: os.path.exists("monado_comp_ipc"))
        yield from window.invoke(bpy.ops.shapewright.play_explorer, vr=True)
        yield from window.until(lambda: playing().scenery.views[True].pace.frames >= 2)

    def assert_ended():
        yield from window.until(lambda: manager.xr_session_state is None)
        assert not window.running_tools()
        assert not bpy.app.handlers.xr_session_start_pre
        assert bpy.data.scenes.keys() == ["Scene"]
        assert (settings.base_pose_type, settings.show_floor, settings.clip_start) == before

    with monado(SIMULATED_ENABLE="1", SIMULATED_LEFT="simple", SIMULATED_RIGHT="simple"):
        yield from start()
        yield from window.screenshot("tutorial")
        yield from window.press("ESC")
        yield from assert_ended()

    raised = 0.1
    window.window.cursor_warp(1390, 10)  # out of the pictures
    sw.add(sw.Explorer(seat_height=1 + raised))
    with monado(P_OVERRIDE_ACTIVE_CONFIG="remote") as service:
        yield from start()
        game, hands = playing().game, playing().headset.hands
        assert math.dist(manager.xr_session_state.viewer_pose_location, (0, 0, raised)) < 1e-3
        remote = socket.create_connection(("127.0.0.1", PORT), timeout=30)
        packet = bytearray(remote.makefile("rb").read(2 * PACKET)[:PACKET])
        head = struct.unpack_from("3f", packet, HEAD)

        def put(side, stick, trigger, right=0.0, forward=0.0):
            x, y, z = steering.STICK_BASES[stick]
            place = x + right, z + steering.STICK_LENGTH - raised, -y - forward  # OpenXR's Y is up
            at = CONTROLLERS[side]
            struct.pack_into("3f", packet, at + POSITION, *map(sum, zip(head, place, strict=True)))
            struct.pack_into("f", packet, at + TRIGGER, trigger)
            packet[at + IS_ACTIVE] = 1
            remote.sendall(packet)

        put(0, stick=1, trigger=1)
        put(1, stick=0, trigger=1)
        state = manager.xr_session_state
        yield from window.until(
            lambda: state.controller_grip_location_get(bpy.context, 1)[0] < -0.28
        )
        yield from window.wait(0.3)
        assert game.phase.name == "TUTORIAL"

        put(0, stick=0, trigger=1)
        put(1, stick=1, trigger=1)
        yield from window.until(lambda: all(hands.is_holding), 30)
        assert game.phase.name == "FLYING"
        put(0, stick=0, trigger=1, forward=-0.025)
        put(1, stick=1, trigger=1, right=0.025, forward=0.06)
        yield from window.until(lambda: min(game.sticks) > 0.15, 30)
        assert game.sticks.thrust > 2 * game.sticks.yaw
        # One frame in full, which a software renderer would otherwise never have time for.
        pace = playing().scenery.views[True].pace
        pace.coarseness = lambda *_: 1
        yield from window.screenshot("flight")
        del pace.coarseness
        put(1, stick=1, trigger=0, forward=0.06)
        yield from window.until(lambda: game.sticks.thrust < 0.01, 30)
        assert game.sticks.pitch > 0.15

        struct.pack_into("f", packet, HEAD, head[0] + 0.2)
        remote.sendall(packet)
        yield from window.until(lambda: state.viewer_pose_location.x > 0.19, 30)
        yield from window.press("C")
        yield from window.until(lambda: abs(state.viewer_pose_location.x) < 1e-3, 30)

        service.kill()
        yield from assert_ended()
        assert memory.paused[1] is game

"""Run tasks in other processes, here or on a Dask cluster.

bpy needs the main thread of a process, so each thread that is given tasks keeps a Shapewright
process of its own and passes them on as lines of JSON. A crash thus costs only the one task.
"""

import contextlib
import json
import subprocess
import sys
import threading
import traceback
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any

from ...core.errors import ShapewrightError
from .tasks import Task, TaskResult, run

COMMAND = "worker"
ANSWER = "shapewright-outcome "  # Blender prints lines of its own too
CONNECT_WITHIN = 10  # seconds

_children: dict[int, subprocess.Popen[str]] = {}  # by thread


def serve() -> int:
    """Be a worker, until the input ends."""
    for line in sys.stdin:
        try:
            outcome = run(Task.of(json.loads(line)))
        except ShapewrightError as error:
            outcome = TaskResult(error=str(error))
        except Exception:
            outcome = TaskResult(error=traceback.format_exc())
        print(f"\n{ANSWER}{json.dumps(vars(outcome))}", flush=True)
    return 0


def _start_child() -> subprocess.Popen[str]:
    blender = sys.modules["bpy"].app.binary_path if "bpy" in sys.modules else ""
    program = [blender, "-b", "-c"] if blender else [sys.executable, "-P", "-m"]
    return subprocess.Popen(
        [*program, "shapewright", COMMAND],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        errors="replace",
    )


def run_in_child(task: str) -> TaskResult:
    thread = threading.get_ident()
    if thread not in _children or _children[thread].poll() is not None:
        _children[thread] = _start_child()
    child: Any = _children[thread]
    with contextlib.suppress(BrokenPipeError):
        print(task, file=child.stdin, flush=True)
    for line in child.stdout:
        if line.startswith(ANSWER):
            return TaskResult(**json.loads(line.removeprefix(ANSWER)))
    return TaskResult(error=f"Its process ended with status {child.wait()}. Did memory run out?")


def on_this_machine(tasks: Sequence[Task], processes: int) -> Iterator[tuple[int, TaskResult]]:
    """Each task's place in the list and its outcome, as they finish."""
    pool = ThreadPoolExecutor(processes)
    try:
        places = {
            pool.submit(lambda task: run_in_child(json.dumps(task.plain())), task): place
            for place, task in enumerate(tasks)
        }
        yield from ((places.pop(done), done.result()) for done in as_completed(list(places)))
    except BaseException:
        pool.shutdown(wait=False, cancel_futures=True)
        for child in list(_children.values()):
            child.terminate()
        raise
    finally:
        pool.shutdown()
        while _children:
            _children.popitem()[1].communicate()


def on_cluster(tasks: Sequence[Task], address: str) -> Iterator[tuple[int, TaskResult]]:
    app = sys.modules["bpy"].app if "bpy" in sys.modules else None
    if app and app.binary_path and not app.online_access:
        raise ShapewrightError(
            "--scheduler needs the network, and Blender is offline. Start it with --online-mode, "
            "or turn on Preferences > System > Allow Online Access."
        )
    try:
        import distributed
    except ImportError:
        raise ShapewrightError("--scheduler needs Dask: pip install 'shapewright[dask]'.") from None
    try:
        client: Any = distributed.Client(address, timeout=CONNECT_WITHIN)
    except (OSError, ValueError) as error:
        raise ShapewrightError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        if not client.nthreads():
            print(f"Waiting for a worker: start one with `dask worker {address}`.", file=sys.stderr)
        futures = client.map(run_in_child, [json.dumps(task.plain()) for task in tasks], pure=False)
        places = {future.key: place for place, future in enumerate(futures)}
        finishing: Any = distributed.as_completed(futures)
        for done in finishing:
            lost = done.status != "finished"
            yield (
                places[done.key],
                TaskResult(error=f"Dask: {_cause(done)}") if lost else done.result(),
            )


def _cause(future: Any) -> str:
    return repr(future.exception()) if future.status == "error" else f"the job was {future.status}"

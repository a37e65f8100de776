import json
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from support import assert_closed, welded

PROGRAMS = Path(sys.executable).parent
RECIPE = "[[maze]]\nsweep.seed = { from = 1, to = 6 }\noutputs = ['out/{seed}.stl']\n"


def test_jobs_run_on_a_local_dask_cluster(tmp_path):
    (tmp_path / "a.toml").write_text(RECIPE)
    found = tmp_path / "scheduler.json"
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    with ExitStack() as cluster:
        for role in (("scheduler", "--port", "0"), ("worker", "--nthreads", "2", "--no-nanny")):
            process = subprocess.Popen(
                [PROGRAMS / "dask", *role, *local, "--scheduler-file", found]
            )
            cluster.callback(process.wait)
            cluster.callback(process.terminate)
        for _ in range(600):
            if found.exists() and found.read_text().endswith("}"):
                break
            time.sleep(0.1)
        command = ["run", "a.toml", "--scheduler", json.loads(found.read_text())["address"]]
        for expected in ("6 built", "6 up to date"):
            said = subprocess.check_output(
                [PROGRAMS / "shapewright", *command], cwd=tmp_path, text=True
            )
            assert expected in said
    solids = [path.read_bytes() for path in (tmp_path / "out").glob("*.stl")]
    assert len(set(solids)) == 6
    assert_closed(welded(solids[0]))

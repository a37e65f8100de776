import os
import sys

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")
pytest.register_assert_rewrite("support")


def pytest_sessionfinish(session, exitstatus):
    session.config.exit_status = int(exitstatus)


@pytest.hookimpl(trylast=True)
def pytest_unconfigure(config):
    # The 4.2 wheel crashes at exit once any class has been registered.
    if "bpy" in sys.modules and sys.modules["bpy"].app.version < (4, 3):
        sys.stdout.flush()
        os._exit(config.exit_status)

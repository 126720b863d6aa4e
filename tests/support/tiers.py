"""The quick tier: `--quick` leaves out the tests that start servers or load heavy libraries."""

SLOW_FIXTURES = {"browser", "postgres_server", "real_data", "tiny_encoder", "tiny_entailment"}
SLOW_FILES = ("tests/test_dask.py", "tests/test_faults.py", "tests/test_installing.py")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Leave out the slow tests.")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: takes seconds, so `--quick` leaves it out")


def is_slow(item):
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    return (
        item.get_closest_marker("slow") is not None
        or item.nodeid.startswith(SLOW_FILES)
        or not SLOW_FIXTURES.isdisjoint(item.fixturenames)
        or parameters.get("database_kind") == "postgresql"
    )


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=list(filter(is_slow, items)))
        items[:] = [item for item in items if not is_slow(item)]

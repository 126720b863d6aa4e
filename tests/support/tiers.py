"""The slow tests start servers or load heavy libraries. They run first, or with `--quick` never."""

SLOW_FIXTURES = {"browser", "postgres_server", "real_data", "tiny_encoder", "tiny_entailment"}
SLOW_FILES = ("tests/test_dask.py", "tests/test_faults.py", "tests/test_installing.py")
LONG_FILES = (
    *SLOW_FILES,
    "tests/browser/",
    "tests/model/scorers/",
    "tests/model/test_real_models.py",
)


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
    # Otherwise one process would be left with a long file at the end, while the others idle.
    items.sort(key=lambda item: not item.nodeid.startswith(LONG_FILES))
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=list(filter(is_slow, items)))
        items[:] = [item for item in items if not is_slow(item)]

"""A real PostgreSQL on loopback, started for the tests and the benchmarks."""

import getpass
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def postgres_programs():
    """The folder with initdb. Debian keeps it off the PATH."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    return found and Path(found).parent


@contextmanager
def running_postgres(*settings):
    """Yield the server's address, without a database name."""
    # PostgreSQL refuses to run as root.
    as_user = {"user": "postgres"} if getpass.getuser() == "root" else {}
    with tempfile.TemporaryDirectory() as folder:
        if as_user:
            shutil.chown(folder, "postgres")

        def run(program, *arguments):
            command = [postgres_programs() / program, "-D", Path(folder, "data"), *arguments]
            subprocess.run(command, check=True, cwd=folder, stdout=subprocess.DEVNULL, **as_user)

        port = free_port()
        options = [
            "listen_addresses=127.0.0.1",
            f"port={port}",
            "unix_socket_directories=",
            *settings,
        ]
        run(
            "initdb",
            "--username=sanh",
            "--auth=trust",
            "--encoding=UTF8",
            "--locale=C",
            "--no-sync",
        )
        run("pg_ctl", "start", "-l", "log", "-o", " ".join(f"-c {option}" for option in options))
        try:
            yield f"postgresql://sanh@127.0.0.1:{port}"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


@pytest.fixture(scope="session")
def postgres_server():
    if not postgres_programs():
        assert not os.environ.get("SANH_TEST_EVERYTHING"), "PostgreSQL is not installed"
        pytest.skip("PostgreSQL is not installed")
    with running_postgres("fsync=off") as address:
        yield address


@contextmanager
def new_database(server, template="template1"):
    """Yield the address of a copy of `template`, which by default is empty."""
    import psycopg

    name = f"test_{secrets.token_hex(6)}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        yield f"{server}/{name}"
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def postgres_address(postgres_server):
    with new_database(postgres_server) as address:
        yield address

"""Sánh as users get it. The fresh environments borrow the libraries, but nothing of the checkout."""

import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import venv

import httpx
import pytest

from tests.conftest import ROOT
from tests.support.builders import numbered_rows
from tests.support.postgres import free_port
from tests.support.processes import run_sanh
from tests.support.tables import read_tsv, write_tsv
from tests.support.waiting import wait_until

PACKAGES = ("annotator", "corpus", "crawler", "db", "model", "vietnamese")
PIP = [sys.executable, "-m", "pip", "-q"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]
HEAVY = (
    "torch",
    "transformers",
    "underthesea",
    "streamlit",
    "sklearn",
    "pandas",
    "statsmodels",
    "alembic",
)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    copy = tmp_path_factory.mktemp("repository")
    for name in PACKAGES:
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    for step in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "Copy"],
    ):
        subprocess.run(["git", *step], cwd=copy, check=True, capture_output=True)
    return copy


def files_in(folder):
    found = (path for name in PACKAGES for path in (folder / name).rglob("*.*"))
    return {path.relative_to(folder) for path in found if path.suffix != ".pyc"}


def install(target, environment):
    """Install into a new environment, and return its folders of packages and of programs."""
    venv.create(environment, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": environment, "platbase": environment})
    site = environment / paths["purelib"]
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    python = shutil.which("python", path=paths["scripts"])
    subprocess.run(
        [python, *PIP[1:], "install", "--ignore-installed", *OFFLINE, target], check=True
    )
    return site, paths["scripts"]


def test_installing_from_git_brings_every_file(repository, tmp_path):
    site, programs = install(f"git+{repository.as_uri()}", tmp_path / "environment")
    assert files_in(site) == files_in(repository)
    assert shutil.which("sanh", path=programs)


def test_an_installed_wheel_runs_the_main_job_beside_a_stray_model_py(repository, tmp_path):
    subprocess.run([*PIP, "wheel", *OFFLINE, "-w", tmp_path, repository], check=True)
    site, programs = install(next(tmp_path.glob("sanh-*.whl")), tmp_path / "environment")
    assert files_in(site) == files_in(repository)

    work = tmp_path / "thư mục"
    (work / "db").mkdir(parents=True)
    for stray in ("model.py", "corpus.py", "db/__init__.py"):
        (work / stray).write_text("raise SystemExit('a stray module ran')")
    rows = [
        (a, b, name, label)
        for a, b, label in numbered_rows(30, labelled=True)
        for name in ("An", "Bình")
    ]
    write_tsv(work / "labels.tsv", rows, ("sentence1", "sentence2", "annotator", "label"))
    # As on Windows, the locale's encoding has no Vietnamese.
    ascii_locale = os.environ | {
        "LC_ALL": "C",
        "PYTHONCOERCECLOCALE": "0",
        "PYTHONUTF8": "0",
        "PYTHONPATH": "",
    }
    sanh, place = shutil.which("sanh", path=programs), {"cwd": work, "env": ascii_locale}
    for step in (
        "demo",
        "import labels labels.tsv",
        "agreement",
        "export folds folds",
        "train folds",
        "score --model svm",
    ):
        subprocess.run([sanh, *step.split()], check=True, **place)
    port = free_port()
    with subprocess.Popen(
        [sanh, "serve", "--no-browser", "--port", str(port)], stdout=subprocess.PIPE, **place
    ) as server:
        try:
            assert "Sánh is at".encode() in server.stdout.readline()
            assert (
                "Đăng nhập"
                in httpx.get(f"http://127.0.0.1:{port}/login?lang=vi", trust_env=False).text
            )
            wait_until(lambda: list(work.glob("sanh-data/backups/*.zip")))  # the worker's doing
        finally:
            server.kill()
    subprocess.run([sanh, "export", "candidates", "out.tsv"], check=True, **place)
    assert len(read_tsv(work / "out.tsv")) > 100


@pytest.mark.parametrize("command", ["--help", "status"])
def test_quick_commands_load_no_heavy_library(workspace, command):
    imports = run_sanh(
        workspace.home, command, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    ).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "click" in loaded
    assert loaded.isdisjoint(HEAVY)


def test_a_port_in_use_gets_a_clear_message(sanh, home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in sanh("serve", "--port", taken.getsockname()[1], fails=True).stderr
    assert not home.exists()


@pytest.mark.parametrize(
    "command",
    ["agreement", "mine", "export pairs out.tsv", "evaluate", "audit", "check", "round list"],
)
def test_a_command_with_nothing_to_store_creates_no_workspace(sanh, home, command):
    assert "no workspace" in sanh(*command.split(), fails=True).stderr
    assert not home.exists()

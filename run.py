"""Sets Sánh up in .venv, then starts the app or runs the tests.

python run.py [options of `sanh serve`]
python run.py test [options of pytest]
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
# The browser tests need the first. The others' tests skip where they are missing.
DEBIAN_PACKAGES = {"chromium": "chromium", "nginx": "nginx-light", "pg_lsclusters": "postgresql"}


def run(program: str, *arguments: str) -> None:
    code = subprocess.call([str(PROGRAMS / program), *arguments], cwd=ROOT)
    if code:
        sys.exit(code)


def install(target: str) -> None:
    """Install `target`, unless that was done since the requirements last changed."""
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = ENVIRONMENT / f"installed-{hashlib.sha256(wanted + target.encode()).hexdigest()[:16]}"
    if not stamp.exists():
        print("Installing into .venv. The first time, this takes a few minutes.", flush=True)
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        run("python", "-m", "pip", "install", "-q", "-c", "constraints.txt", "-e", target)
        stamp.touch()


def install_test_programs() -> None:
    missing = [package for name, package in DEBIAN_PACKAGES.items() if not shutil.which(name)]
    if missing and shutil.which("apt-get") and os.geteuid() == 0:
        quietly = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(["apt-get", "install", "-qq", "-y", *missing], check=True, env=quietly)
    if not shutil.which("chromium"):
        run("playwright", "install", "chromium")


def test(arguments: list[str]) -> None:
    install(".[dev]")
    install_test_programs()
    run("ruff", "check", ".")
    run("ruff", "format", "--check", ".")
    run("mypy")
    run("lint-imports")
    run("pytest", "-n", "auto", "--maxprocesses=4", "--dist=loadfile", *arguments)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Sánh needs Python 3.11 or newer.")
    if arguments[:1] == ["test"]:
        test(arguments[1:])
    else:
        install(".")
        run("sanh", "serve", *arguments)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)

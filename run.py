"""Sets Sánh up in .venv, then starts the app or runs the tests.

python run.py [options of `sanh serve`]
python run.py test [--quick] [options of pytest]
"""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent
OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 14)
# In a folder with a longer path, some of torch's files would pass Windows' 260 characters.
LONGEST_WINDOWS_ROOT = 60
# The browser tests need the first. The others' tests skip where they are missing.
DEBIAN_PACKAGES = {
    "chromium-headless-shell": "chromium-headless-shell",
    "caddy": "caddy",
    "nginx": "nginx-light",
    "pg_lsclusters": "postgresql",
}
JOBS_NICENESS = 15
CHECKS = (["ruff", "check", "."], ["ruff", "format", "--check", "."], ["lint-imports"])
CUDA_NOTE = """
On Linux, torch brings several gigabytes of CUDA libraries. Without an NVIDIA card you do not need
them. To leave them out, press Ctrl+C and start again like this:

    PIP_EXTRA_INDEX_URL=https://download.pytorch.org/whl/cpu python3 run.py
"""


def environment_folder(root: Path, system: str = sys.platform) -> Path:
    if system == "win32" and len(str(root)) > LONGEST_WINDOWS_ROOT:
        name = hashlib.sha256(os.fsencode(root)).hexdigest()[:8]
        return Path(os.environ["LOCALAPPDATA"], "sanh", name)
    return root / ".venv"


ENVIRONMENT = environment_folder(ROOT)
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def run(program: str, *arguments: str) -> None:
    code = subprocess.call([str(PROGRAMS / program), *arguments], cwd=ROOT)
    if code:
        sys.exit(code)


def made_by_this_python() -> bool:
    """Whether the environment still runs, and on the interpreter that runs this script."""
    which = "import os, sys; print(sys.version_info[:2], ascii(os.path.realpath(sys.base_prefix)))"
    try:
        theirs, ours = (
            subprocess.check_output([str(python), "-c", which], stderr=subprocess.DEVNULL)
            for python in (PROGRAMS / "python", sys.executable)
        )
    except (OSError, subprocess.CalledProcessError):
        return False
    return theirs == ours


def install(target: str) -> None:
    """Install `target`, unless that was done since the requirements or Python last changed."""
    if not made_by_this_python() or not shutil.which("pip", path=PROGRAMS):
        print(f"Making {ENVIRONMENT} with Python {sys.version.split()[0]}.", flush=True)
        venv.create(ENVIRONMENT, clear=True, with_pip=True, symlinks=os.name != "nt")
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    digest = hashlib.sha256(wanted + os.fsencode(ROOT / target)).hexdigest()
    stamp = ENVIRONMENT / f"installed-{digest[:16]}"
    if not stamp.exists():
        print("Installing the libraries. The first time, this takes a few minutes.", flush=True)
        if sys.platform == "linux" and not any(ENVIRONMENT.glob("lib/*/site-packages/torch")):
            print(CUDA_NOTE, flush=True)
        # Python compiles a module when it is first imported, and most never are.
        lazily = [] if os.environ.get("PYTHONDONTWRITEBYTECODE") else ["--no-compile"]
        run("python", "-m", "pip", "install", *lazily, "-c", "constraints.txt", "-e", target)
        stamp.touch()


def install_debian_packages() -> None:
    missing = [package for name, package in DEBIAN_PACKAGES.items() if not shutil.which(name)]
    if missing and shutil.which("apt-get") and os.geteuid() == 0:
        quietly = dict(os.environ, DEBIAN_FRONTEND="noninteractive")
        for step in (["update"], ["install", "-y", "--no-install-recommends", *missing]):
            subprocess.run(["apt-get", "-qq", *step], check=True, env=quietly)


def test(*arguments: str) -> None:
    """Run the checks and the tests. The quick tier needs no browser, and leaves mypy out."""
    # The tests start hundreds of processes, each of which would compile Sánh afresh.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # Each core has a test of its own, so a library's further threads would only spin.
    os.environ["OMP_NUM_THREADS"] = "1"
    if os.name != "nt":
        os.nice(JOBS_NICENESS)  # or the tests would starve the jobs that other tests wait for
    processes = min(4, (os.cpu_count() or 1) + 1)  # one more, since tests often wait
    spread = ["-n", str(processes), "--dist=loadfile", "--no-loadscope-reorder"]
    pytest = ["pytest", *spread, *arguments]
    if "--quick" in arguments:
        install(".[dev]")
        for command in (*CHECKS, pytest):
            run(*command)
        return
    with ThreadPoolExecutor() as beside:
        packages = beside.submit(install_debian_packages)
        install(".[dev]")
        packages.result()
        if not (shutil.which("chromium-headless-shell") or shutil.which("chromium")):
            run("playwright", "install", "chromium")
        for command in CHECKS:
            run(*command)
        types = beside.submit(subprocess.run, PROGRAMS / "mypy", cwd=ROOT, stdout=subprocess.PIPE)
        run(*pytest)
        print(types.result().stdout.decode(errors="replace"), end="")
        sys.exit(types.result().returncode)


def require_supported_python() -> None:
    """Refuse what the libraries have no wheels for. This script must parse on Python 3.6."""
    if not OLDEST_PYTHON <= sys.version_info[:2] <= NEWEST_PYTHON or sys.maxsize < 2**32:
        needed = "{}.{} to {}.{}".format(*OLDEST_PYTHON, *NEWEST_PYTHON)
        sys.exit(
            f"Sánh needs a 64-bit Python from {needed}, and this is {sys.version.split()[0]}: "
            "install one from python.org, and run this script with it."
        )
    if (sys.platform, platform.machine()) == ("darwin", "x86_64"):
        sys.exit(
            "Sánh needs torch, which is not made for Macs with an Intel processor: run Sánh on "
            "another computer, and open it in this one's browser."
        )


def main(*arguments: str) -> None:
    require_supported_python()
    if arguments[:1] == ("test",):
        test(*arguments[1:])
    else:
        install(".")
        run("sanh", "serve", *arguments)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)

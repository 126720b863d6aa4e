import importlib.util
import sys
import tomllib
import venv
from pathlib import Path

import pytest

from tests.conftest import ROOT


@pytest.fixture
def script(tmp_path, monkeypatch):
    """run.py, with an environment of its own, and pip's calls noted in place of made."""
    spec = importlib.util.spec_from_file_location("run", ROOT / "run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.PROGRAMS = tmp_path / ".venv" / module.PROGRAMS.name
    module.ENVIRONMENT, module.calls = tmp_path / ".venv", []
    module.run = lambda *command: module.calls.append(command)

    def add_pip(builder, context):
        (module.PROGRAMS / ("pip.exe" if sys.platform == "win32" else "pip")).touch(0o755)

    monkeypatch.setattr(venv.EnvBuilder, "_setup_pip", add_pip)
    return module


@pytest.mark.parametrize("version", [(3, 10, 9), (3, 15, 0)])
def test_another_python_is_refused_in_a_sentence(script, monkeypatch, version):
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=r"from 3\.11 to 3\.14"):
        patch.setattr(sys, "version_info", version)
        script.main()
    assert not script.ENVIRONMENT.exists()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert project["requires-python"] == ">=3.11,<3.15"


def test_an_intel_mac_is_refused_before_anything_is_installed(script, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="Intel"):
        patch.setattr(sys, "platform", "darwin")
        patch.setattr("platform.machine", lambda: "x86_64")
        script.main()
    assert not script.ENVIRONMENT.exists()


def test_the_environment_is_kept_until_its_interpreter_changes(script):
    for _time in range(2):
        script.install(".")
    assert len(script.calls) == 1
    (script.ENVIRONMENT / "old library").touch()
    for python in script.PROGRAMS.glob("python*"):  # as when that Python has been uninstalled
        python.unlink()
    script.install(".")
    assert len(script.calls) == 2
    assert script.made_by_this_python()
    assert not (script.ENVIRONMENT / "old library").exists()


def test_a_deep_clone_on_windows_keeps_its_libraries_elsewhere(script, monkeypatch):
    monkeypatch.setenv("LOCALAPPDATA", "local")
    near, deep = Path("C:/Users/Lan/sanh"), Path("C:/Users/Lan/" + "Luận văn/" * 7)
    assert script.environment_folder(near, "win32") == near / ".venv"
    assert script.environment_folder(deep, "linux") == deep / ".venv"
    assert script.environment_folder(deep, "win32").parent == Path("local", "sanh")

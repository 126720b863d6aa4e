import asyncio
import re
import socket
from types import SimpleNamespace

import psutil
import pytest
import uvicorn

from annotator import address
from annotator.operations.settings import all_sections
from annotator.server import run
from corpus.accounts import invitations, people
from tests.conftest import ROOT
from tests.support.serving import client_for

PASSWORD = {"password": "mật khẩu dài", "again": "mật khẩu dài"}


@pytest.fixture
def serve(sanh, monkeypatch):
    """Run `sanh serve` as far as the server's own start."""
    monkeypatch.setattr(run, "run_server", lambda *arguments, **options: None)
    return lambda **options: sanh("serve", "--port", 0, **options)


def test_the_list_of_sections_is_complete():
    sources = [
        p
        for name in ("annotator", "corpus", "crawler", "model", "vietnamese")
        for p in (ROOT / name).rglob("*.py")
    ]
    defined = re.findall(
        r"class (\w+)\(Section\)", "".join(p.read_text(encoding="utf-8") for p in sources)
    )
    assert sorted(defined) == sorted(one.__name__ for one in all_sections())


def test_a_misspelt_setting_stops_the_start_and_a_misspelt_section_is_named(workspace, serve):
    settings = workspace.home / "settings.toml"
    for section in all_sections():
        settings.write_text(f"[{section.section}]\nevry_hours = 1\n")
        assert f"[{section.section}] evry_hours" in serve(fails=True).stderr
    settings.write_text("[backup]\nevery_hours = 1\n")
    assert "has backup, which Sánh ignores" in serve().stderr


def test_a_link_says_when_its_port_is_a_guess_and_the_server_corrects_it(sanh, workspace):
    assert "assumes port 8501" in sanh("user", "invite", "An").stdout
    said = []
    run._announce(workspace, "127.0.0.1", 9000, said.append)
    assert "http://127.0.0.1:8501. Replace that with http://127.0.0.1:9000" in "".join(said)
    later = sanh("user", "invite", "Bình", "--json").json
    assert (later["link"][:22], later["address_assumed"]) == ("http://127.0.0.1:9000/", False)


def test_a_password_link_keeps_the_language_and_tells_of_the_old_password(sanh, workspace):
    person, link = invitations.invite(workspace, "An")
    client_for(workspace).post(f"/join?token={link}&lang=vi", data=PASSWORD)
    for asked, language in (("", "vi"), ("&lang=en", "en")):
        printed = sanh("user", "reset", "An").stdout
        assert "old password keeps working" in printed
        link, english_browser = re.search(r"/join\S+", printed)[0], client_for(workspace)
        assert "Mật khẩu cũ" in english_browser.get(link).text
        assert english_browser.post(link + asked, data=PASSWORD).status_code == 303
        assert people.get_person(workspace, person.id).language == language


def test_links_name_the_real_network_card(monkeypatch):
    cards = {
        "vEthernet (WSL)": ("172.20.0.1", "00-15-5D-01-02-03", True),
        "Ethernet 2": ("192.168.56.1", "0A-00-27-00-00-05", True),
        "Campus": ("10.8.0.2", None, True),
        "docker0": ("172.17.0.1", "02:42:ac:11:00:01", True),
        "Ethernet": ("192.168.9.9", "3C-52-82-00-00-01", False),
        "Wi-Fi": ("192.168.1.20", "3C-52-82-00-00-02", True),
    }
    addresses = {
        name: [SimpleNamespace(family=socket.AF_INET, address=ip)]
        + [SimpleNamespace(family=psutil.AF_LINK, address=hardware)] * bool(hardware)
        for name, (ip, hardware, _up) in cards.items()
    }
    states = {name: SimpleNamespace(isup=card[2]) for name, card in cards.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    assert address.listening_address("0.0.0.0", 80) == "http://192.168.1.20:80"


def test_on_windows_uvicorn_takes_the_selector_loop():
    config = uvicorn.Config(None, log_config=None, **run.loop_options("win32"))
    assert config.get_loop_factory() is asyncio.SelectorEventLoop

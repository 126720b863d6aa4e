"""The manual's configurations of Caddy and nginx, with HTTPS and the websocket."""

import os
import re
import shutil
import subprocess
from contextlib import suppress

import httpx
import pytest
from playwright.sync_api import expect

from annotator.jobs.children import stop_child
from annotator.operations.base import Call
from annotator.operations.people import invite_person
from tests.browser.room import label, stored_answers, wait_until_saved
from tests.browser.test_loop import set_password
from tests.conftest import ROOT
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import round_on
from tests.support.postgres import free_port
from tests.support.serving import ForkedServer
from tests.support.waiting import wait_until


def in_the_manual(language):
    manual = (ROOT / "docs" / "serving.md").read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", manual, re.DOTALL)


def caddy_command(folder, port, server, host):
    named, unnamed = in_the_manual("caddyfile")
    site = named if host == "localhost" else unnamed
    site = re.sub(r"^\S+ {", f"https://{host}:{port} {{\n    bind 127.0.0.1", site)
    # It stays on loopback, and leaves this computer's trusted certificates alone.
    options = "admin off\nskip_install_trust\nlocal_certs\nauto_https disable_redirects"
    file = folder / "Caddyfile"
    file.write_text(f"{{\n{options}\n}}\n{site.replace(':8501', f':{server.port}')}")
    return ["caddy", "run", "--config", file]


def nginx_command(folder, port, server, _host):
    subject = ["-subj", "/CN=localhost", "-keyout", "sanh.key", "-out", "sanh.crt"]
    subprocess.run(
        ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject],
        cwd=folder,
        check=True,
        capture_output=True,
    )
    [site] = in_the_manual("nginx")
    for written, here in {
        "443": f"127.0.0.1:{port}",
        "http://127.0.0.1:8501": server.url,
        "/etc/ssl/sanh": str(folder),
    }.items():
        site = site.replace(f" {written}", f" {here}")
    scratch = "".join(
        f"{kind}_temp_path {folder};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    main = f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off; {scratch} {site} }}"
    (folder / "nginx.conf").write_text(main)
    return ["nginx", "-e", "stderr", "-c", folder / "nginx.conf"]


def answers(url):
    with suppress(httpx.TransportError):
        return httpx.get(f"{url}/api/v1/health", verify=False, trust_env=False).is_success
    return False


@pytest.mark.parametrize(
    ("program", "host"), [("caddy", "localhost"), ("caddy", "127.0.0.1"), ("nginx", "localhost")]
)
def test_joining_and_labelling_over_https(workspace, browser, tmp_path, program, host):
    if not shutil.which(program) and not os.environ.get("SANH_TEST_EVERYTHING"):
        pytest.skip(f"{program} is not installed")
    port = free_port()
    url, command = (
        f"https://{host}:{port}",
        {"caddy": caddy_command, "nginx": nginx_command}[program],
    )
    own_folders = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path))
    round_on(workspace, add_pairs(workspace, numbered_rows(3)))
    with (
        ForkedServer(workspace, options=["--url", url]) as server,
        browser.new_context(ignore_https_errors=True) as context,
    ):
        proxy = subprocess.Popen(
            command(tmp_path, port, server, host), env=os.environ | own_folders
        )
        try:
            wait_until(lambda: answers(url))
            page, sockets = context.new_page(), []
            page.on("websocket", lambda opened: sockets.append(opened.url))
            link = invite_person(Call.on(workspace), {"name": "An"}).address
            assert link.startswith(f"{url}/join?")
            page.goto(link)
            set_password(page)
            label(page, lambda *two: 1, 3)
            wait_until_saved(page)
            expect(page.get_by_test_id("stSidebar")).to_contain_text("An")
        finally:
            stop_child(proxy)
        assert [
            cookie["secure"] for cookie in context.cookies() if cookie["name"] == "sanh_login"
        ] == [True]
    assert sockets[0] == f"wss://{host}:{port}/_stcore/stream"
    assert len(stored_answers(workspace)) == 3

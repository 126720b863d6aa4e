"""The manual's nginx configuration, with HTTPS and the websocket."""

import os
import re
import shutil
import socket
import subprocess

import pytest
from playwright.sync_api import expect

from annotator.jobs.children import stop_child
from corpus.accounts.invitations import invite
from corpus.workspace.server_settings import ServerSettings
from tests.browser.room import label, stored_answers, wait_until_saved
from tests.browser.test_loop import set_password
from tests.conftest import ROOT
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import round_on
from tests.support.postgres import free_port
from tests.support.serving import Server
from tests.support.waiting import wait_until


def write_configuration(folder, port, server):
    subject = ["-subj", "/CN=localhost", "-keyout", "sanh.key", "-out", "sanh.crt"]
    subprocess.run(
        ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject],
        cwd=folder,
        check=True,
        capture_output=True,
    )
    site = re.search(
        r"```nginx\n(.*?)```", (ROOT / "docs" / "serving.md").read_text(encoding="utf-8"), re.DOTALL
    )[1]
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
    return folder / "nginx.conf"


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_joining_and_labelling_behind_nginx(workspace, browser, tmp_path):
    if not shutil.which("nginx") and not os.environ.get("SANH_TEST_EVERYTHING"):
        pytest.skip("nginx is not installed")
    port = free_port()
    ServerSettings(url=f"https://localhost:{port}").save(workspace)
    round_on(workspace, add_pairs(workspace, numbered_rows(3)))
    with Server(workspace) as server, browser.new_context(ignore_https_errors=True) as context:
        nginx = subprocess.Popen(
            ["nginx", "-e", "stderr", "-c", write_configuration(tmp_path, port, server)]
        )
        try:
            wait_until(lambda: is_listening(port))
            page, sockets = context.new_page(), []
            page.on("websocket", lambda opened: sockets.append(opened.url))
            page.goto(f"https://localhost:{port}/join?token={invite(workspace, 'An')[1]}")
            set_password(page)
            label(page, lambda *two: 1, 3)
            wait_until_saved(page)
            expect(page.get_by_test_id("stSidebar")).to_contain_text("An")
        finally:
            stop_child(nginx)
        assert [
            cookie["secure"] for cookie in context.cookies() if cookie["name"] == "sanh_login"
        ] == [True]
    assert sockets[0] == f"wss://localhost:{port}/_stcore/stream"
    assert len(stored_answers(workspace)) == 3

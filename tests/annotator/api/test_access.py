"""Every route in every role, and the ways in."""

import re

import pytest
from sqlalchemy import select
from starlette.websockets import WebSocketDisconnect

from annotator.api.app import PREFIX, create_api
from annotator.server.guard import API_BYTES, COOKIE
from corpus.accounts import invitations, logins, people
from corpus.errors import UserError
from corpus.labelling.blindness import list_full_views
from db.tables import metadata
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people, round_on
from tests.support.serving import client_for

ROLES = [None, "annotator", "adjudicator", "administrator"]
LEAST_ROLE = {
    None: ["GET /health"],
    "annotator": ["GET /me", "POST /queue", "GET /queue/{ticket}/sources", "POST /labels", "GET /labels", "GET /agreement/own", "POST /writing/queue", "POST /writing", "GET /writing", "GET /set-aside/own", "POST /set-aside/own"],
    "adjudicator": [
        *("POST /cases", "GET /cases/{pair}/sources", "POST /rulings", "GET /agreement", "GET /status"),
        *("GET /pairs", "GET /pairs/{pair}", "POST /score", "GET /writers", "POST /corrections"),
    ],
    "administrator": [
        *("POST /pairs", "GET /imports", "GET /rounds", "POST /rounds", "POST /rounds/{round}/close"),
        *("POST /jobs", "GET /jobs", "GET /jobs/{job}", "POST /jobs/{job}/cancel"),
        *("GET /export/{content}", "GET /downloads/{download}", "GET /releases", "GET /releases/{name}"),
        *("GET /forecast", "POST /target", "GET /set-aside"),
    ],
}  # fmt: skip
REVEALING = [
    *("GET /writers", "GET /forecast"),
    *("POST /cases", "GET /agreement", "GET /status", "GET /pairs", "GET /pairs/{pair}", "POST /score"),
    *("GET /export/{content}", "GET /downloads/{download}", "GET /releases", "GET /releases/{name}"),
]  # fmt: skip
PASSWORD = "mật khẩu dài"


def call(client, route, **options):
    method, path = route.split()
    return client.request(method, PREFIX + re.sub(r"{\w+}", "1", path), **options)


def join(workspace, name, role="annotator"):
    person, link = invitations.invite(workspace, name, role=role)
    client = client_for(workspace)
    reply = client.post(f"/join?token={link}", data={"password": PASSWORD, "again": PASSWORD})
    assert reply.status_code == 303
    return person, client, link


def test_the_table_of_roles_names_every_route(workspace):
    paths = create_api(workspace).openapi()["paths"]
    offered = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}
    assert offered == {route for routes in LEAST_ROLE.values() for route in routes}


@pytest.mark.parametrize("role", ROLES)
def test_every_route_admits_exactly_the_roles_that_it_should(workspace, role):
    client = client_for(workspace, role and add_people(workspace, "An", role=role)[0])
    for least, routes in LEAST_ROLE.items():
        for route in routes:
            status = call(client, route).status_code
            if ROLES.index(role) >= ROLES.index(least):
                assert status in (200, 400, 404, 422), route
            else:
                assert status == (403 if role else 401), route


def test_a_lead_who_labels_must_ask_for_the_full_view_and_it_is_recorded(workspace):
    lead, other = add_people(workspace, "An", "Bình", role="administrator")
    round_on(workspace, add_pairs(workspace, numbered_rows(2)), [lead, other])
    client = client_for(workspace, lead)
    assert {call(client, route).status_code for route in REVEALING} == {403}
    assert list_full_views(workspace) == []
    assert call(client, "GET /agreement", params={"unblind": True}).status_code == 200
    assert [(view.name, view.place) for view in list_full_views(workspace)] == [
        ("An", f"{PREFIX}/agreement")
    ]


@pytest.mark.parametrize(
    "path",
    [
        "/_stcore/health",
        "/_stcore/host-config",
        "/_stcore/metrics",
        "/static/js/a.js",
        "/media/a.png",
        "/api/v1/openapi.json",
    ],
)
def test_nothing_answers_without_a_login(workspace, path):
    assert client_for(workspace).get(path).status_code == 401


def test_a_page_sends_a_stranger_to_the_login(workspace):
    assert client_for(workspace).get("/dashboard").headers["location"] == "/login?next=%2Fdashboard"


def test_an_invitation_works_once_and_no_secret_is_stored(workspace):
    _person, client, link = join(workspace, "Hoà")
    assert client.get(f"{PREFIX}/me").json()["name"] == "Hoà"
    assert client_for(workspace).get(f"/join?token={link}").status_code == 404
    with workspace.read() as connection:
        stored = repr([connection.execute(select(table)).all() for table in metadata.sorted_tables])
    assert "$argon2" in stored
    assert [secret for secret in (link, PASSWORD, client.cookies[COOKIE]) if secret in stored] == []


def test_the_first_link_creates_one_administrator(workspace):
    first, second = (invitations.first_administrator_link(workspace) for _ in range(2))
    form = {"name": "Lan", "password": PASSWORD, "again": PASSWORD}
    assert client_for(workspace).post(f"/join?token={second}", data=form).status_code == 303
    assert (
        client_for(workspace).post(f"/join?token={first}", data=form | {"name": "X"}).status_code
        == 404
    )
    assert [(one.name, one.role) for one in people.list_people(workspace)] == [
        ("Lan", "administrator")
    ]


def test_a_login_takes_any_spelling_of_the_name_and_sets_a_safe_cookie(workspace):
    join(workspace, "Hoà")
    reply = client_for(workspace).post(
        "/login?next=//elsewhere.example", data={"name": " hòa ", "password": PASSWORD}
    )
    assert reply.headers["location"] == "/"
    assert {"httponly", "samesite=lax"} <= set(reply.headers["set-cookie"].lower().split("; "))


def test_guessing_is_throttled(workspace):
    join(workspace, "An")
    client = client_for(workspace)
    tries = ["sai"] * logins.PER_NAME_AND_ADDRESS + [PASSWORD]
    statuses = [
        client.post("/login", data={"name": "An", "password": one}).status_code for one in tries
    ]
    assert statuses == [401] * logins.PER_NAME_AND_ADDRESS + [429]


def test_deactivation_ends_logins_and_tokens_at_once(workspace):
    person, browser, _link = join(workspace, "An")
    program = client_for(workspace, person)
    people.set_active(workspace, person.id, False)
    assert [client.get(f"{PREFIX}/me").status_code for client in (browser, program)] == [401, 401]


def test_a_locked_out_administrator_gets_back_in_by_command(sanh, workspace):
    _person, old, _link = join(workspace, "Lan", "administrator")
    link = re.search(r"/join\S+", sanh("user", "reset", "lan").stdout)[0]
    new = client_for(workspace)
    new.post(link, data={"password": "một mật khẩu khác", "again": "một mật khẩu khác"})
    assert [client.get(f"{PREFIX}/me").status_code for client in (old, new)] == [401, 200]


@pytest.mark.parametrize(
    "headers", [{"Origin": "http://testserver:81"}, {"Sec-Fetch-Site": "same-site"}]
)
def test_another_origin_cannot_use_the_cookie(workspace, headers):
    client = join(workspace, "An")[1]
    assert client.post(f"{PREFIX}/queue").status_code == 200
    assert client.post(f"{PREFIX}/queue", headers=headers).status_code == 403


def test_an_oversized_request_is_refused(workspace):
    client = client_for(workspace, add_people(workspace, "An")[0])
    assert client.post(f"{PREFIX}/labels", content=b" " * (API_BYTES + 1)).status_code == 413


def test_inviting_a_name_again_says_so(sanh):
    assert sanh("user", "invite", "An").stderr == ""
    assert "same person" in sanh("user", "invite", "an").stderr


def test_the_apps_websocket_is_refused_without_a_login(workspace):
    with (
        pytest.raises(WebSocketDisconnect) as refused,
        client_for(workspace).websocket_connect("/_stcore/stream"),
    ):
        pass
    assert refused.value.code == 1008


def test_changing_a_password_needs_the_old_one_and_ends_other_logins(workspace):
    person, here, _link = join(workspace, "An")
    elsewhere, change = (
        client_for(workspace),
        {"new": "một mật khẩu khác", "keep_login": here.cookies[COOKIE]},
    )
    elsewhere.post("/login", data={"name": "An", "password": PASSWORD})
    with pytest.raises(UserError):
        logins.change_password(workspace, person, current="sai", **change)
    assert elsewhere.get(f"{PREFIX}/me").status_code == 200
    logins.change_password(workspace, person, current=PASSWORD, **change)
    assert [client.get(f"{PREFIX}/me").status_code for client in (here, elsewhere)] == [200, 401]

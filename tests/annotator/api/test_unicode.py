import pytest

from annotator.api.app import PREFIX
from tests.support.labelling import add_people
from tests.support.serving import client_for

HALF = "\\ud800"
BODIES = [
    ("/rounds", f'{{"name": "{HALF}"}}'),
    ("/rounds", f'{{"people": ["{HALF}"]}}'),
    ("/jobs", f'{{"kind": "{HALF}"}}'),
    ("/jobs", f'{{"kind": "crawl", "params": {{"{HALF}": 1}}}}'),
    ("/jobs", f'{{"kind": "crawl", "params": {{"keywords": ["{HALF}"]}}}}'),
    ("/pairs", f'{{"pairs": [{{"sentence1": "a {HALF}", "sentence2": "b"}}]}}'),
]


@pytest.mark.parametrize("encoding", ["escaped", "utf-8", "utf-16"])
def test_half_a_character_is_refused_wherever_it_stands(workspace, encoding):
    client = client_for(workspace, add_people(workspace, "Lan", role="administrator")[0])
    client.headers["Content-Type"] = "application/json"
    for route, body in BODIES:
        if encoding != "escaped":
            body = body.replace(HALF, "\ud800").encode(encoding, "surrogatepass")
        reply = client.post(PREFIX + route, content=body)
        assert (reply.status_code, HALF in reply.json()["detail"]) == (422, True), route
    assert client.get(f"{PREFIX}/releases/%ED%A0%80").status_code in (400, 404)
    assert client.post("/login", content="name=%ED%A0%80&password=%ED%A0%80").status_code == 401


def test_two_halves_make_a_character(workspace):
    client = client_for(workspace, add_people(workspace, "Lan", role="administrator")[0])
    client.headers["Content-Type"] = "application/json"
    reply = client.post(f"{PREFIX}/jobs", content='{"kind": "\\ud83d\\ude00"}')
    assert "😀" in reply.json()["detail"]

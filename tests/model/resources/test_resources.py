from dataclasses import replace

import pytest

from model.resources.fetching import checksum, fetch_resources
from model.resources.folder import RESOURCES, find
from tests.support.news_site import Reply, Site


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        (Reply("một\r\n"), None),
        (Reply("khác\n"), "differs from the pinned one"),
        (Reply("", 404), "HTTP 404"),
    ],
)
def test_a_download_is_kept_only_if_it_matches_its_checksum(tmp_path, monkeypatch, reply, problem):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with Site() as site:
        site.routes["/a.txt"] = reply
        pinned = checksum({"a.txt": "một\n".encode()})
        resource = replace(
            RESOURCES["vnpara"], urls=(f"{site.url}/a.txt",), files="a.txt", sha256=pinned
        )
        monkeypatch.setattr("model.resources.fetching.RESOURCES", {"vnpara": resource})
        fetched = fetch_resources(tmp_path)
    assert (find(tmp_path, "vnpara") is None) == bool(problem)
    assert problem in fetched.problems["vnpara"] if problem else fetched.added == ["vnpara"]


def test_the_pinned_checksums_are_those_of_the_real_files(tmp_path, real_data):
    assert fetch_resources(tmp_path, source=real_data).added == list(RESOURCES)

import pytest

from annotator.operations.base import Call
from annotator.operations.jobs import start_job
from corpus.errors import UserError
from corpus.workspace.jobs import list_jobs


@pytest.mark.parametrize("name", ["../x", "a/b", "", ".hidden", "v\ud800"])
def test_a_bad_release_name_is_refused_before_the_job_is_queued(workspace, name):
    with pytest.raises(UserError, match=r"Name the release|not valid"):
        start_job(Call.on(workspace), "release", {"name": name})
    assert list_jobs(workspace) == []

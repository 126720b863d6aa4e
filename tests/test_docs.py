import re
import tomllib

from annotator.cli.main import load_commands
from annotator.operations.jobs import job_kinds
from annotator.operations.settings import all_sections
from corpus.accounts import tokens
from tests.annotator.api.test_access import LEAST_ROLE
from tests.conftest import ROOT
from tests.support.labelling import add_people
from tests.support.serving import ForkedServer
from tests.support.surface import commands


def doc(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def test_every_command_has_help_and_a_place_in_the_manual():
    found = dict(commands(load_commands()))
    assert "round open" in found
    assert [
        name
        for name, command in found.items()
        if not command.help or f"`{name}" not in doc("commands.md")
    ] == []


def test_every_route_and_job_of_the_api_is_in_the_manual():
    kinds = [name for name, job in job_kinds().items() if job.api_fields is not None]
    routes = [route for some in LEAST_ROLE.values() for route in some]
    assert [name for name in routes + kinds if f"`{name}`" not in doc("api.md")] == []


def test_the_settings_in_the_manual_are_the_defaults():
    [block] = re.findall(r"```toml\n(.*?)```", doc("serving.md"), re.DOTALL)
    sections = {section.section: section for section in all_sections()}
    for name, values in tomllib.loads(block).items():
        assert sections[name](**values) == sections[name]()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_between_documents_lead_somewhere():
    dead = []
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for link in re.findall(r"\]\((?!https?:)([^)]+)", page.read_text(encoding="utf-8")):
            name, _mark, anchor = link.partition("#")
            target = page.parent / (name or page.name)
            if not target.exists() or (anchor and anchor not in anchors(target)):
                dead.append((page.name, link))
    assert dead == []


def test_no_command_lacks_a_cell():
    assert re.findall(r".*\| +\|.*", doc("commands.md")) == []


def test_the_apis_example_runs(workspace, monkeypatch, tmp_path):
    [lead] = add_people(workspace, "Lan", role="administrator")
    monkeypatch.setenv("SANH_TOKEN", tokens.create_api_token(workspace, lead.id, name="notebook"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    example, names = "\n".join(re.findall(r"```python\n(.*?)```", doc("api.md"), re.DOTALL)), {}
    with ForkedServer(workspace) as server:
        exec(example.replace("http://127.0.0.1:8501", server.url), names)
    assert list(names["corpus"].label) == [1, 0]
    assert (names["job"]["state"], len(names["scores"])) == ("done", 2)

import pytest

from corpus.imports.history import list_imports
from tests.support.tables import read_tsv, write_tsv


@pytest.fixture
def bring(sanh, workspace, tmp_path):
    """Import rows as a file, and return the report with the import's number."""

    def run(rows, columns="label", *options, name="a.tsv", what="pairs"):
        path = write_tsv(tmp_path / name, rows, ("sentence1", "sentence2", *columns.split()))
        report = sanh("import", what, path, "--json", *options).json
        return report | {"id": next((past.id for past in list_imports(workspace)), None)}

    return run


@pytest.fixture
def exported(sanh, tmp_path):
    """Return a column of the export of final labels, once the workspace has passed its check."""

    def run(column="label", what="pairs"):
        sanh("check")
        if what == "pairs" and not sanh("status", "--json").json["labelled"]:
            return []
        sanh("export", what, tmp_path / "out.tsv")
        return list(read_tsv(tmp_path / "out.tsv")[column])

    return run

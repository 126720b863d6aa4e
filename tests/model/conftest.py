import pytest

from tests.model.corpora import varied_rows
from tests.support.tables import write_tsv
from tests.support.tiny_models import build_tiny_encoder


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    return build_tiny_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def tiny_entailment(tmp_path_factory):
    labels = ["entailment", "neutral", "contradiction"]
    return build_tiny_encoder(tmp_path_factory.mktemp("entailment"), labels=labels)


@pytest.fixture(scope="session")
def small_corpus(tmp_path_factory):
    return write_tsv(tmp_path_factory.mktemp("corpus") / "small.tsv", varied_rows(40))

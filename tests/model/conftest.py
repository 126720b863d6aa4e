import os

import pytest
from huggingface_hub import constants as hub

from corpus.errors import UserError
from tests.model.corpora import tag_as_nouns, varied_rows
from tests.model.real_models import download_real_models
from tests.support.tables import write_tsv
from tests.support.tiny_models import build_tiny_encoder

# Read while the tests are collected, before they get an empty cache and go offline.
USERS_CACHE, USER_IS_OFFLINE = hub.HF_HUB_CACHE, hub.HF_HUB_OFFLINE


@pytest.fixture(scope="module")
def real_models():
    """Let a module use the default models, which are downloaded into the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(hub, "HF_HUB_CACHE", USERS_CACHE)
        with pytest.MonkeyPatch.context() as online:
            online.setattr(hub, "HF_HUB_OFFLINE", USER_IS_OFFLINE)
            try:
                download_real_models()
            except UserError as error:
                assert not os.environ.get("SANH_TEST_EVERYTHING"), error
                pytest.skip(str(error))
        yield


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    return build_tiny_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def tiny_entailment(tmp_path_factory):
    labels = ["entailment", "neutral", "contradiction"]
    return build_tiny_encoder(tmp_path_factory.mktemp("entailment"), labels=labels)


@pytest.fixture
def plain_tagger(monkeypatch, tmp_path):
    """Spare the real tagger a corpus of made-up words. Its tags go into a cache of their own."""
    monkeypatch.setattr("corpus.text.tagging._tag", tag_as_nouns)
    monkeypatch.setenv("SANH_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def small_corpus(tmp_path_factory):
    return write_tsv(tmp_path_factory.mktemp("corpus") / "small.tsv", varied_rows(40))

import pytest

from model.neural import encoding
from model.neural.encoding import EARLY, feature_vectors, sentence_vectors

SENTENCES = ["tàu về ga", "xe đỗ rất xa"]


def test_the_early_layer_comes_from_the_searchs_pass_or_from_a_shorter_one(
    tiny_encoder, tmp_path, monkeypatch
):
    monkeypatch.setenv("SANH_CACHE", str(tmp_path))
    expected = feature_vectors(SENTENCES, encoder=tiny_encoder, layer=1)
    sentence_vectors(SENTENCES[:1], encoder=tiny_encoder)
    encoded, encode = [], encoding._encode
    monkeypatch.setattr(
        encoding, "_encode", lambda *a, **k: encoded.extend(a[3]) or encode(*a, **k)
    )
    found = feature_vectors(SENTENCES, encoder=tiny_encoder, layer=EARLY)
    assert found == pytest.approx(expected, abs=1e-5)
    assert encoded == SENTENCES[1:]
    assert feature_vectors(SENTENCES, encoder=tiny_encoder, layer=2) != pytest.approx(expected)

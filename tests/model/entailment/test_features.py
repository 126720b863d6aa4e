import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from model.entailment.features import longer_first, word_features

SENTENCES = st.text("aàB 1.,/()“-", min_size=1, max_size=40).filter(str.strip)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(SENTENCES, SENTENCES)
@example("Cầu đã xong", "Xe qua sông")
def test_every_measure_is_a_finite_number(first, second):
    features = word_features([longer_first(first, second)])
    assert [name for name, values in features.items() if not np.isfinite(values).all()] == []

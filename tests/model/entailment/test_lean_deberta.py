import pytest
import torch
from transformers import DebertaV2Config, DebertaV2ForSequenceClassification

from model.entailment.lean_deberta import LeanDeberta, is_deberta_v3
from tests.support.tiny_models import SIZE


@pytest.mark.parametrize("length", [3, 40])
def test_it_gives_the_logits_and_the_state_of_transformers_own_model(length):
    config = DebertaV2Config(
        **SIZE,
        vocab_size=50,
        num_labels=3,
        pooler_hidden_size=SIZE["hidden_size"],
        relative_attention=True,
        share_att_key=True,
        position_buckets=16,
        pos_att_type=["p2c", "c2p"],
        norm_rel_ebd="layer_norm",
        position_biased_input=False,
        initializer_range=0.3,
    )
    torch.manual_seed(0)
    network, ids = (
        DebertaV2ForSequenceClassification(config).eval(),
        torch.randint(1, 50, (2, length)),
    )
    assert is_deberta_v3(config)
    with torch.inference_mode():
        stock = network(ids, output_hidden_states=True)
        expected = stock.logits, stock.hidden_states[-1][:, 0]
        torch.testing.assert_close(
            LeanDeberta(network, torch.float32)(ids), expected, atol=1e-4, rtol=1e-4
        )

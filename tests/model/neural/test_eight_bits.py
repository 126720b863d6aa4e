import pytest
import torch

from model.neural.eight_bits import eight_bits_work, in_eight_bits


@pytest.mark.skipif(not eight_bits_work(), reason="this processor has no 8-bit path")
def test_a_few_huge_features_do_not_drown_the_rest():
    torch.manual_seed(0)
    layers, states = torch.nn.Sequential(torch.nn.Linear(256, 64)), torch.randn(1, 30, 256)
    states[..., :3] *= 300
    with torch.inference_mode():
        exact, rounded = layers(states), in_eight_bits(layers)(states)
        ordinary = (layers(states * (torch.arange(256) >= 3))).std()
    assert 0 < (rounded - exact).std() < 0.1 * ordinary
    assert type(layers[0]) is torch.nn.Linear

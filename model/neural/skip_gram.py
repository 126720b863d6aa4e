"""Skip-gram with negative sampling (Mikolov et al., 2013), on whole tokens or on their pieces."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import embedding, embedding_bag, logsigmoid

# The defaults of the original word2vec program.
WINDOW, NEGATIVES, EPOCHS, COMMON_SHARE = 5, 5, 5, 1e-3
BATCH, LEARNING_RATE = 1024, 0.1
# A batch shares its random tokens, each at a lower weight, which is several times as fast.
SHARED_NEGATIVES = 128


def whole(token: str) -> list[str]:
    return [token]


def character_ngrams(token: str) -> list[str]:
    """Return FastText's pieces of a token: itself, and its runs of three to six characters."""
    marked = f"<{token}>"
    runs = (marked[at : at + n] for n in range(3, 7) for at in range(len(marked) - n + 1))
    return list(dict.fromkeys([marked, *runs]))


def train_skip_gram(
    sentences: Sequence[Sequence[str]],
    *,
    width: int,
    seed: int,
    pieces_of: Callable[[str], list[str]] = whole,
) -> tuple[list[str], NDArray[np.float32]]:
    """Return the tokens, the commonest first, and for each the mean of its pieces' vectors."""
    counts = dict(Counter(token for sentence in sentences for token in sentence).most_common())
    pieces = _numbered_pieces(list(map(pieces_of, counts)))
    rng = np.random.default_rng(seed)
    start = rng.uniform(-1 / width, 1 / width, (int(pieces.max()) + 1, width))
    inner = torch.tensor(start, dtype=torch.float32, requires_grad=True)
    outer = torch.zeros(len(counts), width, requires_grad=True)
    optimiser = torch.optim.Adagrad([inner, outer], LEARNING_RATE, initial_accumulator_value=0.1)
    with torch.sparse.check_sparse_tensor_invariants(enable=False):  # type: ignore[no-untyped-call]
        for centres, neighbours, negatives in _examples(sentences, counts, rng):
            vectors = embedding_bag(pieces[centres], inner, padding_idx=0, sparse=True)
            near = (vectors * embedding(neighbours, outer, sparse=True)).sum(dim=1)
            far = vectors @ embedding(negatives, outer, sparse=True).T
            fit = logsigmoid(near).sum() + logsigmoid(-far).sum() * NEGATIVES / SHARED_NEGATIVES
            optimiser.zero_grad()
            torch.autograd.backward(-fit)
            optimiser.step()
    return list(counts), embedding_bag(pieces, inner.detach(), padding_idx=0).numpy()


def _numbered_pieces(pieces: list[list[str]]) -> torch.Tensor:
    """Return a row of piece numbers for each token, padded with zeros."""
    numbers: dict[str, int] = {}
    longest = max(map(len, pieces))
    rows = [[numbers.setdefault(piece, len(numbers) + 1) for piece in some] for some in pieces]
    return torch.tensor([row + [0] * (longest - len(row)) for row in rows])


def _examples(
    sentences: Sequence[Sequence[str]], counts: dict[str, int], rng: np.random.Generator
) -> Iterator[list[torch.Tensor]]:
    """Yield batches of tokens, a neighbour of each, and some random tokens."""
    numbers = {token: number for number, token in enumerate(counts)}
    tokens = np.array([numbers[token] for sentence in sentences for token in sentence])
    sentence_of = np.repeat(np.arange(len(sentences)), list(map(len, sentences)))
    shares = np.array(list(counts.values())) / len(tokens)
    chance_to_stay = np.sqrt(COMMON_SHARE / shares) + COMMON_SHARE / shares
    noise = np.cumsum(shares**0.75)
    for _epoch in range(EPOCHS):
        kept = np.flatnonzero(rng.random(len(tokens)) < chance_to_stay[tokens])
        near = []
        for distance in range(1, WINDOW + 1):
            both = np.column_stack([kept[:-distance], kept[distance:]])
            both = both[sentence_of[both[:, 0]] == sentence_of[both[:, 1]]]
            # A nearer neighbour is more often inside the window.
            both = tokens[both[rng.integers(1, WINDOW + 1, len(both)) >= distance]]
            near += [both, both[:, ::-1]]
        examples = rng.permutation(np.concatenate(near))
        for first in range(0, len(examples), BATCH):
            negatives = np.searchsorted(noise, rng.uniform(0, noise[-1], SHARED_NEGATIVES))
            yield [torch.tensor(one) for one in (*examples[first : first + BATCH].T, negatives)]

"""Words of opposite meaning."""

from collections import defaultdict
from itertools import permutations

from vietnamese.lexicon import WordLists
from vietnamese.tokens import Phrase, Phrases, phrase_of

OPPOSITES: dict[Phrase, set[Phrase]] = defaultdict(set)
for _entry in WordLists("opposites").tables["antonyms"]:
    for _one, _other in permutations(_entry.split(" / ")):
        for _word in _one.split("|"):
            OPPOSITES[phrase_of(_word)].update(map(phrase_of, _other.split("|")))
OPPOSED = Phrases(OPPOSITES)

"""The audit's figure for the new pairs, kept so that a page need not wait for it twice."""

import hashlib
import json

from corpus.compute.cache import Cache
from corpus.forecast.counts import labelling_state
from corpus.pairs.final_labels import labelled_pairs
from corpus.records import NEW
from corpus.reports.shortcuts import Cosines, find_shortcuts, has_cosines, highest_auc
from corpus.workspace import Workspace

# While people are labelling, it is measured again only after so many more pairs.
PAIRS_BETWEEN_MEASUREMENTS = 50


def shortcut_auc(workspace: Workspace, cosines: Cosines) -> float | None:
    pairs = labelled_pairs(workspace, [NEW])
    if labelling_state(workspace) == "busy":
        state = f"{workspace.home} {len(pairs) // PAIRS_BETWEEN_MEASUREMENTS}"
    else:
        state = hashlib.sha256(repr(pairs).encode()).hexdigest()
    cache, key = Cache("shortcuts"), f"{state} with cosines"
    kept = cache.get([key, state])
    if key not in kept and not (pairs and has_cosines(cosines(pairs))):
        key = state
    if key not in kept:
        kept = {key: json.dumps(highest_auc(find_shortcuts(pairs, cosines))).encode()}
        cache.put(kept)
    found: float | None = json.loads(kept[key])
    return found

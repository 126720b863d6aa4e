"""The 63 features, pair by pair and straight from the paper's formulas: the oracle."""

import math
from collections import Counter

from model.features.views import ALL_VIEWS, view_of, without_punctuation


def jaro_winkler(first, second):
    window = max(0, max(len(first), len(second)) // 2 - 1)
    taken, matched = set(), []
    for i, letter in enumerate(first):
        for j in range(max(0, i - window), min(len(second), i + window + 1)):
            if j not in taken and second[j] == letter:
                taken.add(j)
                matched.append(letter)
                break
    if not matched:
        return 0
    swapped = sum(a != second[j] for a, j in zip(matched, sorted(taken), strict=True)) // 2
    m = len(matched)
    jaro = (m / len(first) + m / len(second) + (m - swapped) / m) / 3
    prefix = max(n for n in range(min(4, len(first), len(second)) + 1) if first[:n] == second[:n])
    return jaro + 0.1 * prefix * (1 - jaro)


def levenshtein(first, second):
    row = list(range(len(second) + 1))
    for i, a in enumerate(first, 1):
        above, row = row, [i]
        for j, b in enumerate(second):
            row.append(min(above[j + 1] + 1, row[j] + 1, above[j] + (a != b)))
    return row[-1]


def differences(first, second):
    a, b = Counter(first), Counter(second)
    return [abs(a[item] - b[item]) for item in a | b]


def plain_measures(first, second):
    strings = " ".join(first), " ".join(second)
    trigrams = ([text[i : i + 3] for i in range(len(text) - 2)] for text in strings)
    a, b = set(first), set(second)
    shared, apart = len(a & b), differences(first, second)
    return [
        jaro_winkler(*strings),
        levenshtein(first, second),
        sum(apart),
        math.hypot(*apart),
        shared and shared / math.sqrt(len(a) * len(b)),
        sum(differences(*trigrams)),
        shared,
        shared and 2 * shared / (len(a) + len(b)),
        shared and shared / len(a | b),
    ]


def plain_features(first, second):
    """Of two tagged sentences."""
    clean = [without_punctuation(sentence) for sentence in sorted([first, second])]
    return [
        value
        for view in ALL_VIEWS
        for value in plain_measures(*(view_of(one, view) for one in clean))
    ]

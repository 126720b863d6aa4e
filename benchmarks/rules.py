"""Try every rule of Vietnamese on random texts, on ever longer ones, and on all the real sentences.

python -m benchmarks.rules [TEXTS]    TEXTS is the number of random texts for each rule
"""

import gc
import sys
import time
from random import Random

from benchmarks.labelled import news_sentences
from benchmarks.real_data import data_folder
from tests.support.rules import RULES, random_text

SHORT, LONG = 2_000, 32_000
# Less than this is too short to time.
_TICK = 0.002


def seconds(rule, text: str) -> float:
    start = time.process_time()
    try:
        rule(text)
    except Exception as error:
        raise SystemExit(f"{error!r} on {text[:500]!r}") from error
    return time.process_time() - start


def real_texts() -> list[str]:
    """Return every sentence of vnPara, ViMs and Báo Mới."""
    files = sorted((data_folder() / "vnpara").glob("*entences*"))
    lines = [line for path in files for line in path.read_text(encoding="utf-8").splitlines()]
    assert lines
    return [*lines, *news_sentences().values()]


def main(texts: int = 8000) -> None:
    real = real_texts()
    gc.disable()  # Or a collection would be charged to whichever text met it.
    print(f"{len(real):,} real sentences, {texts:,} random texts for each rule")
    print(
        f"{'':18}{'real, slowest':>15}{'random, slowest':>17}{f'{LONG // SHORT} times as long':>20}"
    )
    for name, rule in RULES.items():
        random = Random(name)
        on_real = max(seconds(rule, text) for text in real)
        fuzzed = max(
            seconds(rule, random_text(random, random.choice((10, 40, 150)))) for _ in range(texts)
        )
        growth = max(
            seconds(rule, text) / max(seconds(rule, text[:SHORT]), _TICK)
            for text in (random_text(random, LONG) for _ in range(texts // 400))
        )
        print(
            f"{name:18}{on_real * 1e3:12.0f} ms{fuzzed * 1e3:14.0f} ms{growth:14.0f} times",
            flush=True,
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

"""The public data that the benchmarks read. None of it is in the repository."""

import csv
import json
import lzma
import os
import sys
from pathlib import Path


def data_folder() -> Path:
    folder = Path(os.environ.get("SANH_TEST_DATA") or Path(__file__).parents[2] / "shared" / "data")
    if not folder.is_dir():
        sys.exit("Point SANH_TEST_DATA at the folder with vims/ and vnpara/.")
    return folder.resolve()


def vims_articles() -> list[dict[str, str]]:
    """Each with its true `event`."""
    folder = data_folder() / "vims"
    with (folder / "events.tsv").open(encoding="utf-8") as file:
        events = [row["event"] for row in csv.DictReader(file, delimiter="\t")]
    with (folder / "articles.jsonl").open(encoding="utf-8") as file:
        return [json.loads(line) | {"event": e} for line, e in zip(file, events, strict=True)]


def baomoi_articles() -> list[dict[str, str]]:
    with lzma.open(data_folder() / "baomoi" / "articles.jsonl.xz", "rt", encoding="utf-8") as file:
        return list(map(json.loads, file))


def fitted_articles() -> list[int]:
    """Return the lines of Báo Mới with the topics that weights were fitted on."""
    listed = Path(__file__).with_name("data") / "baomoi_fitted_articles.txt"
    return list(map(int, listed.read_text(encoding="utf-8").split()))


def write_articles(path: Path, articles: list[dict[str, str]]) -> Path:
    path.write_text("".join(f"{json.dumps(article)}\n" for article in articles), encoding="utf-8")
    return path


def vims_half(events: str) -> list[dict[str, str]]:
    """Return the articles of the `even` events, which are for tuning, or of the `odd` ones."""
    return [
        article
        for article in vims_articles()
        if int(article.pop("event").rpartition("_")[2]) % 2 == (events == "odd")
    ]

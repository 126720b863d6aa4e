"""Corpora in which no word gives the label away, and pairs as the search leaves them."""

import random
from itertools import count
from string import ascii_lowercase

from sqlalchemy import delete, insert

from annotator.jobs.worker import start_due_jobs
from db.tables.readings import readings
from tests.support.builders import add_pairs
from tests.support.jobs import run_waiting_jobs
from tests.support.tables import write_tsv

PARTS = (
    ("đoàn khách", "nhóm thợ", "bác sĩ trẻ", "đội cứu hộ", "hai học sinh", "người bán cá"),
    ("đã rời", "vừa tới", "sẽ thăm", "đi ngang", "tìm thấy", "quay lại"),
    ("ga Huế", "chợ Lớn", "cảng Vinh", "đảo Yến", "cầu Rồng", "núi Sam"),
    ("sáng nay", "tối qua", "trưa mai", "cuối tuần", "đầu tháng", "lúc nửa đêm"),
)
_letters = random.Random(0)
_words = ("".join(_letters.choices(ascii_lowercase, k=6)) for _ in count())


def varied_rows(size):
    """Labelled pairs, the even ones paraphrases. Either sentence alone could be of either class."""
    draw = random.Random(0)
    for n in range(size):
        one, other = zip(*(draw.sample(part, 2) for part in PARTS), strict=True)
        who, does, where, when = other if n % 2 else one
        yield f"Tin {n}: {' '.join(one)}.", f"Tin {n}: {when}, {who} {does} {where}.", 1 - n % 2


def with_overlap(wor, *, lengths=1.0):
    """Two new sentences of about this word overlap and length ratio."""
    shared = [next(_words) for _ in range(round(80 * wor / (1 + wor)))]
    first, second = ([*shared, *(next(_words) for _ in range(40 - len(shared)))] for _ in "12")
    return " ".join(first), " ".join(second + second[-1:] * round(40 / lengths - 40))


def write_folds(folder, folds):
    """Write each (training rows, test rows) in the layout of `sanh export folds`."""
    for number, (train, test) in enumerate(folds, 1):
        (folder / f"fold{number}").mkdir(parents=True)
        write_tsv(folder / f"fold{number}" / "train.tsv", train)
        write_tsv(folder / f"fold{number}" / "test.tsv", test)
    return folder


def tag_as_nouns(sentences):
    """Stand in for the tagger's `_tag`: each syllable is a word, and a noun."""
    return [b"\t".join(b"%b\tN" % word for word in one.encode().split()) for one in sentences]


def catch_up(workspace):
    """Run the jobs that are due, and return them by kind."""
    start_due_jobs(workspace)
    return {job.kind: job for job in run_waiting_jobs(workspace)}


def record_reading(workspace, pair_ids, meaning, relation):
    rows = [{"pair_id": pair_id, "meaning": meaning, "relation": relation} for pair_id in pair_ids]
    with workspace.write() as connection:
        connection.execute(delete(readings).where(readings.c.pair_id.in_(pair_ids)))
        connection.execute(insert(readings).values(cosine=0.8, conflicts=0), rows)


def add_read(workspace, size, wor, meaning=None, relation=None, *, split="train", **more):
    """Store mined pairs of one kind with the search's reading, and return their ids."""
    label = [more.pop("label")] if "label" in more else []
    rows = [(*with_overlap(wor, **more), *label) for _ in range(size)]
    ids = add_pairs(workspace, rows, split=split, origin="mined")
    if meaning is not None:
        record_reading(workspace, ids, meaning, relation)
    return set(ids)

import hashlib
import json
import random
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice, pairwise
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest
import yaml
from sklearn.metrics import cohen_kappa_score, roc_auc_score

from annotator.operations import comparing
from annotator.operations.base import Call
from annotator.operations.exports import release as release_operation
from corpus.errors import UserError
from corpus.exports.spool import spooled
from corpus.formats.grid import Table
from corpus.labelling.rounds import RoundOptions
from corpus.pairs.final_labels import labelled_pairs
from corpus.pairs.sentences import Sentence, add_sentences
from corpus.pairs.storing import NewPair, pair_writer
from corpus.releases.licences import IDENTIFIERS, licence_identifier
from corpus.releases.matching import matched_by_overlap
from corpus.releases.recovery import text_hash
from corpus.workspace.batches import batch
from db.tables.readings import readings
from model.entailment.judging import DEFAULT_MODEL
from model.selection.filling import start_round
from tests.crawler.conftest import DEMO
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people, give_labels, pairs_of, round_on, send, take
from tests.support.tables import read_jsonl, read_tsv, sentences_in, write_jsonl, write_tsv


def rows_in_datasets(folder, cache):
    """Count the rows of each split, as Hugging Face's library loads the folder."""
    import datasets

    with mock.patch.object(datasets.config, "HF_HUB_OFFLINE", True):
        return datasets.load_dataset(str(folder), cache_dir=cache).num_rows


def train_on_few_pairs(monkeypatch):
    """Give the card's models every 20th pair, since tagging all of vnPara takes a minute."""
    for_release = comparing.models_for_release

    def on_few(*arguments):
        models = for_release(*arguments)

        def score_baselines(train, tests):
            return models.score_baselines(train[::20], {n: t[::20] for n, t in tests.items()})

        def compare(spool):
            with spooled(Table(spool.columns, map(tuple, islice(spool, 0, None, 20)))) as few:
                return models.compare(few)

        return replace(models, score_baselines=score_baselines, compare=compare)

    monkeypatch.setattr(comparing, "models_for_release", on_few)


def released(sanh, *arguments):
    """The folder, the card, the manifest and the warnings of a new release."""
    made = sanh("release", *arguments, "--json").json
    folder = Path(made["path"])
    card = (folder / "README.md").read_text(encoding="utf-8")
    assert not re.search(
        r"undefined|None|\bnan\b|(?<![\d,.])1 (pair|paraphrase|article|writer)s",
        card.replace("None is part", ""),
    )
    return (
        folder,
        card,
        json.loads((folder / "manifest.json").read_bytes()),
        " ".join(made["warnings"]),
    )


def label_mined_pairs(workspace, size):
    team = add_people(workspace, "An", "Bình")
    start_round(workspace, RoundOptions(size=size), seed=0)
    for person in team:
        while tickets := take(workspace, person, 50):
            for ticket, pair in zip(tickets, pairs_of(workspace, tickets), strict=True):
                send(workspace, person, ticket, pair % 2)


@pytest.mark.parametrize("real", [False, True], ids=["demo", "vnpara"])
def test_an_extended_corpus_is_released_and_loads_in_datasets(
    sanh, workspace, tmp_path, request, monkeypatch, real
):
    if real:
        data = request.getfixturevalue("real_data")
        source, articles = data / "vnpara", read_jsonl(data / "vims" / "articles.jsonl")[:100]
        sanh("import", "articles", write_jsonl(tmp_path / "news.jsonl", articles))
        sanh("mine")
        train_on_few_pairs(monkeypatch)
    else:
        source = write_tsv(tmp_path / "in.tsv", numbered_rows(60, labelled=True))
        sanh("demo")
    sanh("import", "pairs", source, "--cite", "Nhóm tác giả, 2015")
    label_mined_pairs(workspace, 40)

    release = sanh("release", "v1", "--json").json

    folder = Path(release["path"])
    loaded = rows_in_datasets(folder, tmp_path / "hub")
    assert list(loaded.values()) == list(release["splits"].values())
    train, dev, test = (read_tsv(folder / "tsv" / f"{split}.tsv") for split in release["splits"])
    assert sentences_in(train).isdisjoint(sentences_in(dev) | sentences_in(test))
    assert sentences_in(dev).isdisjoint(sentences_in(test))
    assert set(train.origin) == {"mined", "imported"}
    card = (folder / "README.md").read_text(encoding="utf-8")
    assert "Nhóm tác giả, 2015" in card
    assert "Bình" not in card + (folder / "labels.tsv").read_text(encoding="utf-8")
    for line in (folder / "SHA256SUMS").read_text().splitlines():
        assert hashlib.sha256((folder / line[66:]).read_bytes()).hexdigest() == line[:64]


def test_releases_are_fixed_repeatable_and_keep_their_test_pairs(sanh, workspace, tmp_path):
    rows = list(numbered_rows(120, labelled=True))
    add_pairs(workspace, rows[:60])
    first, same = (
        Path(sanh("release", name, "--json").json["path"]) for name in ("v1", "v1-again")
    )
    assert "never changes" in sanh("release", "V1", fails=True).stderr
    assert (first / "data/train.parquet").read_bytes() == (same / "data/train.parquet").read_bytes()
    add_pairs(workspace, [*rows[60:], *((a[0], b[0], 0) for a, b in pairwise(rows))])
    later = Path(sanh("release", "v2", "--json").json["path"])
    assert set(read_tsv(first / "tsv/test.tsv").id) <= set(read_tsv(later / "tsv/test.tsv").id)


@pytest.mark.both_databases
def test_a_release_without_text_holds_none_and_says_how_to_recover_it(sanh, workspace, tmp_path):
    sanh("demo")
    sanh("export", "candidates", tmp_path / "candidates.tsv")
    parent = read_tsv(tmp_path / "candidates.tsv").iloc[0]
    first, *middle, last = parent.sentence1.split(" ")
    twisted = " ".join([first, "không hề", *middle[3:], *middle[:3], last])
    an, binh, chi = add_people(workspace, "An", "Bình", "Chi")
    with batch(workspace, "test") as current, pair_writer(current, "written") as writer:
        sides = add_sentences(current, map(Sentence.of, [parent.sentence1, twisted]))
        [written] = writer.add(
            [NewPair(*sides, 0.9, "twist", parent_id=int(parent.id), author_id=chi.id)]
        )
    round_on(workspace, [written.id, *range(1, 10)])
    for person in (an, binh):
        give_labels(workspace, person, dict.fromkeys([written.id, *range(1, 10)], 0))
    [imported] = add_pairs(workspace, numbered_rows(1, labelled=True))
    sanh("export", "pairs", tmp_path / "pairs.tsv")
    pairs = read_tsv(tmp_path / "pairs.tsv").set_index("id")
    assert [
        str(value) for value in pairs.loc[written.id, ["origin", "parent", "kind", "author"]]
    ] == ["written", str(parent.id), "twist", f"A{chi.id}"]

    folder, card, _manifest, warnings = released(sanh, "v1", "--no-text")

    everything = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    assert b"https://bai-mau-a.example/tin-" in everything
    assert [text for text in sentences_in(pairs) if text.encode() in everything] == []
    [edit] = read_tsv(folder / "edits.tsv").itertuples()
    assert (edit.id, edit.base_sha256) == (written.id, text_hash(parent.sentence1))
    steps, words = json.loads(edit.edits), parent.sentence1.split(" ")
    assert [step for step in steps if isinstance(step, str)] == ["không hề"]
    assert (
        " ".join(s if isinstance(s, str) else " ".join(words[slice(*s)]) for s in steps) == twisted
    )
    assert set(read_tsv(folder / "unrecoverable.tsv").id) == {imported}
    assert "1 pair cannot be recovered" in card
    assert "cannot recover" in warnings
    assert "has none" in sanh("release", "v2", "--no-text", "--paragraphs", fails=True).stderr


def label_a_grandchild(workspace, parent):
    """Rewrite both sentences of a pair twice over, and label only the last pair."""
    an, binh, chi = add_people(workspace, "An", "Bình", "Chi")
    for word in ("to", "nhỏ"):
        with batch(workspace, "test") as current, pair_writer(current, "written") as writer:
            sides = add_sentences(current, map(Sentence.of, [f"Mưa {word}.", f"Mưa rất {word}."]))
            [made] = writer.add(
                [NewPair(*sides, 0.6, "equalise", parent_id=parent, author_id=chi.id)]
            )
        parent = made.id
    round_on(workspace, [parent])
    for person in (an, binh):
        give_labels(workspace, person, {parent: 1})


def test_the_outlets_keep_their_rights_in_pairs_that_were_written_from_news(sanh, workspace):
    sanh("demo")
    label_a_grandchild(workspace, 1)
    _folder, card, manifest, warnings = released(sanh, "v1")
    assert manifest["origins"] == {"written": 1}
    assert "belongs to its outlets" in card and "holds the outlets' text" in warnings


def test_a_base_corpus_is_credited_for_pairs_that_were_written_from_it(sanh, workspace, tmp_path):
    base = write_tsv(tmp_path / "base.tsv", numbered_rows(1, labelled=True))
    sanh("import", "pairs", base, "--base", "Kho", "--cite", "Kho, a published corpus")
    label_a_grandchild(workspace, labelled_pairs(workspace)[0].id)

    folder, card, manifest, _warnings = released(
        sanh, "v1", "--corpus", "new", "--no-text", "--licence", "CC BY 4.0"
    )

    assert manifest["corpora"] == {"new": 1}
    assert "- Kho, a published corpus" in card and 'license: "other"' in card
    assert "keep the terms of their sources" in (folder / "LICENSE.md").read_text("utf-8")


def test_the_cards_kappa_comes_from_its_own_labels_and_disputes_are_warned_of(sanh, workspace):
    ids = add_pairs(workspace, numbered_rows(20))
    an, binh = add_people(workspace, "An", "Bình")
    round_on(workspace, ids)
    give_labels(workspace, an, {pair: pair % 2 for pair in ids})
    give_labels(workspace, binh, {pair: pair % 2 ^ (pair < 5) for pair in ids[:-1]})

    folder, card, manifest, warnings = released(sanh, "v1", "--min-wor", 0.5)

    labels = read_tsv(folder / "labels.tsv").pivot(
        index="id", columns="annotator", values="blind_label"
    )
    kappa = cohen_kappa_score(labels.A1, labels.A2)
    assert f"| A1 and A2 | 19 | {kappa:.3f} |" in card
    assert manifest["agreement"]["overall"] == sanh("agreement", "--json").json["overall"]
    assert manifest["left_out"] == {"disputed": 4, "filtered": 7, "unfinished": 1}
    assert "Disputed pairs that the release leaves out: 4." in warnings
    assert "Filters are on (word overlap from 0.5 to 1.0)" in warnings
    assert "Filters left out 7 labelled pairs (word overlap from 0.5 to 1.0)" in card
    assert manifest["baselines"] == {}
    assert "No score is given" in card


@pytest.mark.parametrize("strategy", ["random", "hard-paraphrase"])
def test_the_card_says_when_only_word_overlap_stood_for_a_model(sanh, workspace, strategy):
    ids = add_pairs(workspace, numbered_rows(2))
    [an] = add_people(workspace, "An")
    round_on(workspace, ids, strategy=strategy, labels_per_pair=1)
    give_labels(workspace, an, {pair: pair % 2 for pair in ids})
    card = released(sanh, "v1")[1]
    assert ("“A model” means a fixed guess from word overlap." in card) == (strategy != "random")


def test_the_card_names_whichever_models_read_its_pairs_and_no_folder(sanh, workspace):
    ids = add_pairs(workspace, numbered_rows(6, labelled=True))
    readers = [None, DEFAULT_MODEL, DEFAULT_MODEL, "qwen3:8b", "/home/lan/a.gguf", r"C:\lan\b.gguf"]
    reading = {"cosine": 0.5, "conflicts": 0, "meaning": 0.5, "relation": "same"}
    with workspace.write() as connection:
        rows = [reading | {"pair_id": n, "reader": r} for n, r in zip(ids, readers, strict=True)]
        connection.execute(readings.insert(), rows)

    _folder, card, manifest, _warnings = released(sanh, "v1")

    assert manifest["models"]["readers"] == {
        DEFAULT_MODEL: 3,
        "qwen3:8b": 1,
        "a.gguf": 1,
        "b.gguf": 1,
    }
    assert "qwen3:8b judged 1 pair of this release." in card
    assert f"| {DEFAULT_MODEL} | MIT, but it was trained on XNLI" in card


def test_baselines_are_trained_on_train_and_scored_on_test_and_its_matched_subset(sanh, workspace):
    chance = random.Random(0)

    def rows(count):
        # Overlap says nothing here, and the order of the words says everything.
        for n in range(count):
            words = [f"từ{k}" for k in chance.sample(range(10**6), 24)]
            shared = words[: chance.randint(8, 14)]
            yield (
                " ".join(words[:16]),
                " ".join([*shared[:: 1 if n % 2 else -1], *words[20:]]),
                n % 2,
            )

    add_pairs(workspace, rows(80), split="train")
    add_pairs(workspace, rows(60), split="test")
    folder, card, manifest, _warnings = released(
        sanh, "v1", "--licence", "CC BY 4.0", "--authors", "Lê An, Hà & Bình và Chi"
    )

    scores = manifest["baselines"]
    assert scores["svm"]["accuracy"] > 0.9 > 0.7 > scores["overlap"]["accuracy"]
    assert (
        scores["majority"]["accuracy_interval"][0]
        < 0.5
        < scores["majority"]["accuracy_interval"][1]
    )
    matched = read_tsv(folder / "subsets" / "test_matched.tsv")
    assert set(matched.id) < set(read_tsv(folder / "tsv" / "test.tsv").id)
    assert (
        manifest["matched_test"]["baselines"]["majority"]["accuracy"] == matched.label.mean() == 0.5
    )
    assert "licence `cc-by-4.0` covers only" in card
    assert "author = {Lê An and Hà \\& Bình and Chi}," in card


@pytest.mark.parametrize("digits", [1, 2, 9])
def test_overlap_is_at_chance_in_the_matched_subset(digits):
    chance = random.Random(0)
    overlaps = [round(chance.random(), digits) for _row in range(600)]
    rows = [
        SimpleNamespace(id=n, wor=wor, label=int(chance.random() < wor))
        for n, wor in enumerate(overlaps)
    ]
    matched = [rows[n] for n in matched_by_overlap(rows)]
    assert roc_auc_score([row.label for row in rows], overlaps) > 0.8
    assert len(matched) > 200
    assert roc_auc_score([r.label for r in matched], [r.wor for r in matched]) == pytest.approx(
        0.5, abs=0.01
    )


def test_a_licence_is_read_as_people_write_it_and_checked_before_anything_is_frozen(
    sanh, workspace
):
    written = {
        "CC BY 4.0": "cc-by-4.0",
        " cc_by_nc_sa 4.0 ": "cc-by-nc-sa-4.0",
        "Creative Commons Attribution-ShareAlike 4.0 International": "cc-by-sa-4.0",
        "Attribution 4.0 International (CC BY 4.0)": "cc-by-4.0",
        "https://creativecommons.org/licenses/by-nc/4.0/deed.vi": "cc-by-nc-4.0",
        "CC0": "cc0-1.0",
        "Apache License, Version 2.0": "apache-2.0",
        "ODbL v1.0": "odbl",
    } | {identifier: identifier for identifier in IDENTIFIERS}
    assert {name: licence_identifier(name) for name in written} == written
    add_pairs(workspace, numbered_rows(2, labelled=True))
    for unknown in ("CC BY", "cc-by-5.0"):
        assert "cc-by-4.0" in sanh("release", "v1", "--licence", unknown, fails=True).stderr
    assert not (workspace.home / "releases").exists()


def test_of_two_releases_with_one_name_only_one_succeeds(workspace):
    def attempt(text):
        try:
            return release_operation(Call.on(workspace), {"name": "v1", "text": text}) and text
        except UserError as error:
            return str(error)

    add_pairs(workspace, numbered_rows(4, labelled=True))
    with ThreadPoolExecutor() as pool:
        winner, refusal = sorted(
            pool.map(attempt, (True, False)), key=lambda one: isinstance(one, str)
        )
    assert "never changes" in refusal
    assert json.loads((workspace.home / "releases/v1/manifest.json").read_bytes())["text"] is winner


def test_the_licence_tag_covers_no_text_and_the_card_tells_of_the_annotators(sanh, workspace, mine):
    ids = list(mine(DEMO[:3]).id)
    round_on(workspace, ids)
    for person in add_people(workspace, "An", "Bình"):
        give_labels(workspace, person, dict.fromkeys(ids, 1))
    folder, card, _manifest, warnings = released(
        sanh, "a", "--licence", "CC BY 4.0", "--pay", "50,000 | hour"
    )
    tags = yaml.safe_load(card.split("---")[1])
    assert (tags["license"], "cc-by-4.0" in tags["license_name"]) == ("other", True)
    assert "belongs to its outlets" in (folder / tags["license_link"]).read_text("utf-8")
    assert "holds the outlets' text" in "".join(warnings)
    assert "| consent | not stated |\n| pay | 50,000 \\| hour |" in card
    card = released(sanh, "b", "--licence", "CC BY 4.0", "--no-text")[1]
    assert yaml.safe_load(card.split("---")[1])["license"] == "cc-by-4.0"


@pytest.mark.slow
def test_datasets_tells_two_releases_of_one_name_apart(sanh, tmp_path):
    folders = []
    for count in (60, 90):
        elsewhere = ("--home", tmp_path / str(count))
        rows = numbered_rows(count, labelled=True)
        sanh("import", "pairs", write_tsv(tmp_path / "a.tsv", rows), *elsewhere)
        folders.append(released(sanh, "v1.0", *elsewhere)[0])
    assert [sum(rows_in_datasets(one, tmp_path / "hf").values()) for one in folders] == [60, 90]

"""Removing a source: all or nothing, with everything that was made from it."""

import pytest
from sqlalchemy import select, update

from corpus.compute.cache import Cache
from corpus.labelling.rounds import get_round
from corpus.pairs.final_labels import select_pairs
from corpus.pairs.sentences import Sentence, add_sentences
from corpus.pairs.storing import NewPair, pair_writer
from corpus.pairs.withholding import retract_articles
from corpus.workspace.batches import batch
from crawler.articles import removal
from crawler.articles.overview import find_articles, list_topics
from db.tables.news import articles
from db.tables.pairs import pairs, sentences
from db.tables.work import batches
from model.selection.filling import top_up_rounds
from tests.crawler.conftest import DEMO, as_sets
from tests.support.builders import add_pairs
from tests.support.tables import write_jsonl
from vietnamese.spelling import without_diacritics

OUTLET = "bai-mau-a.example"


def rows(workspace, query):
    with workspace.read() as connection:
        return connection.execute(query).all()


def rewrite(workspace, parent_id, first, second, origin):
    with batch(workspace, "test") as current, pair_writer(current, origin) as writer:
        ids = add_sentences(current, map(Sentence.of, (first, second)))
        return writer.add([NewPair(*ids, 0.5, parent_id=parent_id)])[0].id


def test_articles_mined_while_an_outlet_is_out_are_paired_with_it_when_it_is_back(mine, sanh):
    mine(DEMO[::3])
    sanh("exclude", OUTLET)
    without = mine(DEMO)
    assert sanh("check", "--json").json["ok"]
    given_back = sanh("exclude", OUTLET, "--undo", "--json").json["pairs"]
    assert len(mine(DEMO)) == len(without) + given_back
    assert given_back > 1.5 * len(without) > 0


@pytest.mark.both_databases
def test_exclusion_covers_subdomains_and_no_lookalike(workspace, mine, sanh, stored_articles):
    hosts = ["tuoitre.vn", "thethao.tuoitre.vn", "baotuoitre.vn"]
    mine([a | {"url": f"https://{host}/1.html"} for a, host in zip(DEMO, hosts, strict=False)])
    assert sanh("exclude", "Tuổi Trẻ", "--json").json["hosts"] == sorted(hosts[:2])
    assert [article["outlet"] for article in stored_articles()] == hosts[2:]
    assert "part of tuoitre.vn" in sanh("exclude", hosts[1], "--undo", fails=True).stderr
    sanh("exclude", "https://www.tuoitre.vn/", "--undo")
    assert len(stored_articles()) == 3


@pytest.mark.parametrize("command", [("takedown", DEMO[0]["url"]), ("exclude", OUTLET)])
def test_an_interrupted_removal_changes_nothing(mine, sanh, stored_articles, monkeypatch, command):
    before = mine(DEMO[:3]), stored_articles()

    def interrupted(connection):
        raise KeyboardInterrupt

    monkeypatch.setattr(removal, "review_pairs", interrupted)
    sanh(*command, fails=True)
    assert stored_articles() == before[1]
    assert mine(DEMO[:3]).equals(before[0])


def test_check_finds_pairs_that_outlived_their_article_and_mining_mends_it(mine, sanh, workspace):
    mine(DEMO[:3])
    with workspace.write() as connection:
        connection.execute(update(articles).values(taken_down_at=1).where(articles.c.id == 1))
    found = sanh("check", "--json", fails=True).json["rules"]
    assert [rule["rule"] for rule in found if rule["examples"]] == ["removed_sources"]
    sanh("mine")
    sanh("check")


@pytest.mark.both_databases
def test_rewrites_leave_and_return_with_their_parent_and_a_takedown_erases_them(
    workspace, mine, sanh, stored_articles
):
    mine(DEMO[:3])
    own = stored_articles()[0]["sentences"]
    parent = next(row for row in rows(workspace, select_pairs()) if row.sentence1 == own[0])
    written = ["Cầu đã thông xe.", "Xe đã được qua cầu.", "Cầu chưa thông xe."]
    child = rewrite(workspace, parent.id, *written[:2], "written")
    grandchild = rewrite(workspace, child, parent.sentence2, written[2], "generated")
    add_pairs(workspace, [(own[1], "Một câu được nhập từ nơi khác.")])
    reasons = select(pairs.c.withheld).where(pairs.c.id.in_([parent.id, child, grandchild]))
    sanh("exclude", OUTLET)
    assert rows(workspace, reasons) == [("source_removed",)] * 3
    sanh("exclude", OUTLET, "--undo")
    assert rows(workspace, reasons) == [(None,)] * 3

    Cache("tags").put({own[0]: b"words"})
    result = sanh("takedown", DEMO[0]["url"], "--json").json
    assert (result["erased_sentences"], result["kept_sentences"]) == (len(own) - 1 + 3, 1)
    assert rows(workspace, reasons) == [("source_removed",)] * 3
    left = {text for (text,) in rows(workspace, select(sentences.c.text))}
    assert left & {*own, *written, parent.sentence2} == {own[1], parent.sentence2}
    assert Cache("tags").get([own[0]]) == {}
    assert [topic.title for topic in list_topics(workspace)] == [DEMO[1]["title"]]

    # Another story may still quote a sentence of it.
    mine([DEMO[9] | {"text": f"{DEMO[9]['text']}\n{own[0]}"}])
    assert stored_articles()[-1]["sentences"][-1] == own[0]
    sanh("check")


def test_a_takedown_leaves_its_text_in_no_file_of_the_workspace(mine, sanh, home, tmp_path):
    mine(DEMO[:3])
    (home / "downloads" / "token").mkdir(parents=True)
    (tmp_path / "candidates.tsv").rename(home / "downloads" / "token" / "candidates.tsv")
    sanh("takedown", DEMO[0]["url"])
    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert DEMO[1]["text"][:40].encode() in stored
    assert DEMO[0]["text"][:40].encode() not in stored


def test_withheld_pairs_give_up_their_places_in_a_round(mine, sanh, workspace):
    mine(DEMO)
    sanh("round", "open", "--size", 20, "--strategy", "random")
    sanh("exclude", OUTLET)
    assert (short := get_round(workspace, 1)).untouched == short.queued < 20
    top_up_rounds(workspace)
    assert (full := get_round(workspace, 1)).untouched == full.size == 20
    sanh("exclude", OUTLET, "--undo")
    grown = get_round(workspace, 1)
    assert grown.size == grown.queued == grown.untouched == 40 - short.queued
    sanh("check")


def test_a_retracted_article_can_be_imported_again_mended(
    workspace, mine, sanh, stored_articles, tmp_path
):
    before = mine(DEMO[:6])
    sanh("import", "articles", write_jsonl(tmp_path / "again.jsonl", DEMO[3:6]))
    first = rows(workspace, select(batches.c.id).filter_by(stage="import_articles"))[0].id
    with workspace.write() as connection:
        retracted, withheld = retract_articles(connection, first)
    assert (retracted, len(stored_articles())) == (3, 3)
    assert len(mine(DEMO[3:6])) == len(before) - len(withheld) > 0

    after = mine([article | {"title": "Tiêu đề đã sửa"} for article in DEMO[:3]])
    assert as_sets(after) == as_sets(before)
    assert {(a["title"], a["topic"]) for a in stored_articles()[3:]} == {("Tiêu đề đã sửa", 1)}
    sanh("takedown", DEMO[0]["url"])
    assert len(rows(workspace, select(articles.c.id).filter_by(text=""))) == 2
    sanh("check")


@pytest.mark.both_databases
def test_an_article_is_found_by_its_title_or_address_mined_or_not(workspace, sanh, tmp_path):
    def found(typed):
        return [(one.url, one.excluded) for one in find_articles(workspace, typed, limit=9)]

    sanh("import", "articles", write_jsonl(tmp_path / "in.jsonl", DEMO[:3]))
    url = DEMO[0]["url"]
    assert found(without_diacritics(DEMO[0]["title"])) == [(url, False)]
    sanh("mine")
    sanh("exclude", OUTLET)
    assert found(f"{url.removeprefix('https://')}?utm_source=zalo") == [(url, True)]
    assert found("không có bài này") == []
    assert f"{OUTLET} (excluded)" in sanh("outlets").stdout

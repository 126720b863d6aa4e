import pytest
from sqlalchemy import delete, update

from corpus.adjudication.corrections import correct_sentence
from corpus.agreement.report import AgreementReport
from corpus.pairs import text_search
from corpus.pairs.sentences import Sentence, store_sentences
from corpus.pairs.text_search import index_sentences, sentences_to_index
from corpus.records import no_progress
from corpus.reports.browsing import Search, search_pairs
from corpus.reports.history import pair_history
from db import text_index
from db.tables.pairs import sentences
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people, give_labels, round_on, rule, send

TEXTS = [
    "Bà con ở Đông Mây trồng chè.",
    "Xưởng đóng máy bay MS804 đã HOÀ vốn 100%.",
    'Ông Nguyễn nói "hòa bình" ở Việt Nam.',
    "Chợ hoa mở cửa mấy ngày Tết.",
]
FOUND = {
    "dong may": [1, 2],
    "Dong Mây": [1],
    "đóng may": [2],
    "mây": [1],
    "Viêt nam": [3],
    "hòa": [2, 3],
    "hoà binh": [3],
    '"hoa': [3],
    "s804": [2],
    "0%": [2],
    "_": [],
    "đông máy": [],
    "#3": [3],
    "# 99999999999999999999": [],
}


@pytest.fixture
def judge(workspace):
    return add_people(workspace, "Giang", role="adjudicator")[0]


def found(workspace, viewer, **wanted):
    return [pair.id for pair in search_pairs(workspace, viewer.id, Search(**wanted)).pairs]


@pytest.mark.both_databases
@pytest.mark.parametrize("common", [False, True])
def test_text_is_found_however_much_of_it_is_accented_or_indexed(
    workspace, judge, common, monkeypatch
):
    if common:
        monkeypatch.setattr(text_search, "_MOST_LISTED", 1)
    add_pairs(workspace, [(text, f"Câu số {n}.") for n, text in enumerate(TEXTS[:2])])
    index_sentences(workspace, no_progress)
    assert sentences_to_index(workspace) == 0
    add_pairs(workspace, [(f"Câu số {n}.", text) for n, text in enumerate(TEXTS[2:])])
    assert {text: found(workspace, judge, text=text) for text in FOUND} == FOUND


def test_the_index_follows_erased_sentences_and_ids_that_are_given_out_again(workspace):
    def holding(phrase):
        queries = text_index.holding(connection, phrase)
        return [id_ for query in queries for id_ in connection.scalars(query)]

    with workspace.write() as connection:
        store_sentences(connection, [Sentence.of(text) for text in TEXTS[:3]])
        assert text_index.extend_index(connection, 10) == 3
        connection.execute(update(sentences).where(sentences.c.id == 1).values(search_text="khac"))
        connection.execute(delete(sentences).where(sentences.c.id == 3))
        assert store_sentences(connection, [Sentence.of(TEXTS[3])]) == [3]
        assert [holding(text) for text in ("dong may", "khac", "cho hoa")] == [[2], [1], [3]]
        in_index = "SELECT rowid FROM sentences_fts WHERE sentences_fts MATCH 'che OR guy'"
        assert connection.exec_driver_sql(in_index).all() == []


@pytest.mark.both_databases
def test_flags_relations_and_confusions_lead_to_their_pairs(workspace, judge):
    an, binh = add_people(workspace, "An", "Bình")
    ids = add_pairs(workspace, numbered_rows(4))
    round_on(workspace, ids)
    give_labels(workspace, an, dict(zip(ids, ["same", "same", "both_add", 0], strict=True)))
    others = ["same", "nearly_same", "different", "broken"]
    give_labels(workspace, binh, dict(zip(ids, others, strict=True)))

    [flagged] = search_pairs(workspace, judge.id, Search(flagged=True)).pairs
    assert (flagged.id, flagged.flags) == (ids[3], 1)
    assert found(workspace, judge, relation="same") == ids[:1]
    assert search_pairs(workspace, judge.id, Search(state="agreed"), limit=1, count_to=9).count == 3
    confusions = AgreementReport(workspace).relations().confusions
    assert [one.pairs for one in confusions] == [[ids[1]], [ids[2]]]
    for one in confusions:
        first, second = one.relations
        assert found(workspace, judge, one_said=first, another_said=second) == one.pairs


def test_a_history_says_what_each_event_came_to(workspace, judge):
    an, binh = add_people(workspace, "An", "Bình")
    [pair] = add_pairs(workspace, numbered_rows(1))
    round_on(workspace, [pair])
    ticket = give_labels(workspace, an, {pair: "skip"})[pair]
    for answer in ("undo", 0, 1):
        send(workspace, an, ticket, answer)
    give_labels(workspace, binh, {pair: 0})
    rule(workspace, judge, pair, "discard")
    send(workspace, an, ticket, "different")
    events = pair_history(workspace, judge.id, pair).events
    assert [event.effect for event in events] == [
        *("none", "none", "vote", "vote", "vote", "ruling", "revision")
    ]
    assert events[-1].relation == "different"


@pytest.mark.both_databases
def test_the_database_answers_a_search_from_its_text_index(workspace, database_kind):
    with workspace.write() as connection:
        query = text_index.holding(connection, "dong may")[0]
        sql = str(query.compile(connection, compile_kwargs={"literal_binds": True}))
        if database_kind == "postgresql":
            connection.exec_driver_sql("SET LOCAL enable_seqscan = off")
        explain = "EXPLAIN QUERY PLAN" if database_kind == "sqlite" else "EXPLAIN"
        assert "sentences_fts" in str(connection.exec_driver_sql(f"{explain} {sql}", ()).all())


def test_a_corrected_typo_is_no_match_and_a_history_marks_what_stands(workspace, judge):
    [pair] = add_pairs(workspace, [("Viêt Nam thắng.", "Đội nhà thắng.")])
    change = {"sentence": 1, "text": "Việt Nam thắng.", "everywhere": True, "replaces": None}
    correct_sentence(workspace, judge.id, pair=pair, **change)
    for typed in ("Viêt Nam", "viet nam"):
        assert search_pairs(workspace, judge.id, Search(text=typed)).count == 1

    [an] = add_people(workspace, "An")
    round_on(workspace, [pair])
    send(workspace, an, give_labels(workspace, an, {pair: 1})[pair], 0)
    for decision in (1, 0, "undo"):
        rule(workspace, judge, pair, decision)
    events = pair_history(workspace, judge.id, pair).events
    assert [event.stands for event in events] == [False, True, True, False, False]

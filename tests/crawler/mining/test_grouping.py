"""Topics are the same whatever else is collected, and nothing in one article stops the mining."""

from string import ascii_letters, ascii_uppercase, digits

from hypothesis import example, given
from hypothesis import strategies as st

from benchmarks import topics
from benchmarks.common_terms import is_even
from benchmarks.real_data import vims_articles
from corpus.workspace.drops import drop_totals
from crawler.mining import grouping
from crawler.mining.recurring import sort_out_variants
from tests.crawler.conftest import DEMO

SHARED = "Đội tuyển U23 Việt Nam sẽ có 3 trận giao hữu trước khi dự giải châu Á."


def some_of(characters, fewest, most):
    """`st.from_regex` would first spend seconds on tables of all Unicode."""
    return st.lists(st.sampled_from(characters), min_size=fewest, max_size=most).map("".join)


NAMES = st.tuples(
    st.sampled_from(f"{ascii_uppercase}Đ"),
    some_of(f"{ascii_letters}à", 0, 3),
    some_of("-_.", 0, 1),
    some_of(digits, 1, 3),
    some_of(ascii_letters, 0, 2),
).map("".join)


def test_a_sentence_that_two_unrelated_articles_share_does_not_stop_mining(mine, sanh):
    sharing = [
        article | {"text": f"{article['text']} {SHARED}"} if n in (0, 9) else article
        for n, article in enumerate(DEMO)
    ]
    assert len(mine(sharing)) > 100
    assert sanh("check", "--json").json["ok"]


@given(NAMES, NAMES)
@example("U23", "U23")
@example("U23", "U19")
def test_names_with_digits_make_a_hard_negative_only_when_they_differ(first, second):
    texts = {1: SHARED.replace("U23", first), 2: SHARED.replace("U23", second)}
    found = sort_out_variants([(1, 10, 1, 20), (1, 10, 2, 20)], texts, known=set()).hard_negatives
    assert all(pair.sentence1_id != pair.sentence2_id and pair.wor < 1 for pair in found)
    if (first, second) == ("U23", "U19"):
        assert len(found) == 1


def test_an_article_that_cannot_be_read_is_counted_and_the_rest_is_mined(
    mine, workspace, monkeypatch
):
    def failing(title, sentences, read=grouping.term_vector):
        if title == DEMO[4]["title"]:
            raise ValueError
        return read(title, sentences)

    monkeypatch.setattr(grouping, "term_vector", failing)
    assert len(mine(DEMO)) > 100
    assert drop_totals(workspace)["mine"]["unreadable_article"] > 0


def test_an_outlets_footer_does_not_join_its_short_articles(mine, stored_articles):
    footer = "Theo dõi fanpage Mây Trắng trên Zalo và TikTok để nhận tin nóng, hotline 0900 111 222 luôn trực suốt ngày đêm nhé."
    mine([article | {"text": f"{article['text']}\n{footer}"} for article in DEMO[::3]])
    assert len({article["topic"] for article in stored_articles()}) == 12


def test_a_crawl_on_one_subject_groups_as_it_does_among_other_news(
    real_data, mine, stored_articles
):
    articles = [a for a in vims_articles() if a["event"] == "Cluster_001" or "MS804" in a["text"]]
    assert len(mine(articles)) > 300
    assert len({article["topic"] for article in stored_articles()}) <= 3

    odd = [article for article in vims_articles() if not is_even(article)]
    events = [list(map(topics.with_vector, event)) for event in topics.single_events(odd)[:20]]
    alone = [topics.topic_f1(event) for event in events]
    assert sum(alone) / len(alone) > 0.95
    assert topics.topic_f1(list(map(topics.with_vector, topics.themes(odd)[0]))) > 0.95

import random
import unicodedata
from collections import Counter

import pytest
from sklearn.metrics import pair_confusion_matrix

from benchmarks.real_data import vims_articles
from corpus.reports.browsing import Search, search_pairs
from corpus.workspace.drops import drop_totals
from tests.crawler.conftest import DEMO, as_sets
from tests.support.tables import sentences_in, write_jsonl
from vietnamese.spelling import syllables


@pytest.mark.both_databases
def test_pairs_join_two_articles_of_one_topic_and_mining_again_adds_only_the_new(
    workspace, mine, stored_articles, sanh
):
    early = mine([article for n, article in enumerate(DEMO[:24]) if n % 3])
    late = mine(DEMO)
    assert as_sets(late)[: len(early)] == as_sets(early)
    assert len(set(as_sets(late))) == len(late) > 100
    assert late.wor.between(0.15, 1, inclusive="left").all()
    home = {sentence: article for article in stored_articles() for sentence in article["sentences"]}
    for first, second in as_sets(late):
        assert home[first]["topic"] == home[second]["topic"]
        assert home[first]["url"] != home[second]["url"]
    assert (
        sanh("mine", "--json").json | {"topics": 12, "candidates": len(late), "new_candidates": 0}
        == sanh("mine", "--json").json
    )
    assert sanh("check", "--json").json["ok"]


def test_copies_respellings_and_boilerplate_yield_no_candidates(workspace, mine):
    plain = set(as_sets(mine(DEMO[:3])))
    text = DEMO[0]["text"]
    copies = [
        unicodedata.normalize("NFD", text).replace("Đ", "Ð"),
        text.replace(",", ""),
        text.replace("Sáng 12/3", "Hôm qua"),
    ]
    assert (
        set(
            as_sets(
                mine(
                    [
                        {"url": f"https://chep.example/{n}", "text": copy}
                        for n, copy in enumerate(copies)
                    ]
                )
            )
        )
        == plain
    )

    footers = [
        f"{['Bạn đọc', 'Độc giả', 'Ai'][n % 3]} có thông tin xin gửi về tòa soạn qua đường dây nóng 0900 000 {n:03} của báo."
        for n in range(33)
    ]
    found = mine(
        [
            article | {"text": f"{article['text']} {footer}"}
            for article, footer in zip(DEMO[3:], footers, strict=True)
        ]
    )
    assert len(found) > 100
    assert sentences_in(found).isdisjoint(footers)
    assert all(syllables(first) != syllables(second) for first, second in as_sets(found))
    assert drop_totals(workspace)["mine"]["boilerplate"] > 0


def test_the_same_story_a_year_apart_is_two_topics(mine, stored_articles):
    days = ["2025-03-12", "12/03/2025 09:00", "2026-03-12"]
    mine(
        [
            *(article | {"published": day} for article, day in zip(DEMO, days, strict=False)),
            *DEMO[3:],
        ]
    )
    first, second, third = (article["topic"] for article in stored_articles()[:3])
    assert first == second != third


def test_an_excluded_outlet_and_an_erased_article_leave_the_corpus(
    mine, sanh, stored_articles, workspace
):
    everything = mine(DEMO)
    own = {sentence for article in stored_articles()[::3] for sentence in article["sentences"]}
    assert sanh("exclude", "bai-mau-a.example", "--json").json["pairs"] > 0
    assert sentences_in(mine(DEMO)).isdisjoint(own)
    sanh("exclude", "bai-mau-a.example", "--undo")
    assert mine(DEMO).equals(everything)

    erased = stored_articles()[0]["sentences"]
    sanh("takedown", DEMO[0]["url"])
    assert sentences_in(mine(DEMO)).isdisjoint(erased)
    assert len(stored_articles()) == len(DEMO) - 1
    assert sanh("check", "--json").json["ok"]


@pytest.mark.parametrize(
    ("content", "cause"), [('{"text": "Một câu."}\n{oops', "line 2"), ('{"title": "x"}', "text")]
)
def test_a_malformed_file_is_refused_and_creates_no_workspace(sanh, home, tmp_path, content, cause):
    (tmp_path / "bad.jsonl").write_text(content, encoding="utf-8")
    assert cause in sanh("import", "articles", tmp_path / "bad.jsonl", fails=True).stderr
    assert not home.exists()


def test_vims_gives_its_events_many_candidates_and_hard_negatives(
    real_data, sanh, stored_articles, tmp_path
):
    articles = [
        article | {"url": f"https://vims.example/{n}"} for n, article in enumerate(vims_articles())
    ]
    sanh("import", "articles", write_jsonl(tmp_path / "vims.jsonl", articles))
    mined = sanh("mine", "--json").json
    event = {article["url"]: article["event"] for article in articles}
    found = [(article["topic"], event[article["url"]]) for article in stored_articles()]
    (_apart, missed), (wrong, together) = pair_confusion_matrix(*zip(*found, strict=True))
    assert 2 * together / (2 * together + missed + wrong) >= 0.95
    assert mined["candidates"] >= 10_000
    assert mined["hard_negatives"] > 0
    assert sanh("check", "--json").json["ok"]


def test_a_template_filled_with_other_facts_gives_hard_negatives_within_one_split(
    mine, sanh, workspace
):
    def article(event, outlet):
        rng = random.Random(event)
        own = [
            "".join(rng.choices("bcdghlmnstv", k=2)) + rng.choice(["ai", "ông", "ưa", "iên"])
            for _ in range(12)
        ]
        rng.seed(event * 10 + outlet)
        story = [f"Theo {' '.join(rng.sample(own, 9))}." for _ in range(4)]
        price = f"Giá vàng miếng chốt phiên ở mức {100 + event} triệu đồng mỗi lượng, tăng {event + 1} nghìn đồng."
        return {
            "url": f"https://bao{outlet}.example/{event}",
            "text": " ".join(story + [price] * (outlet == 0)),
        }

    found = mine([article(event, outlet) for event in range(100) for outlet in range(3)])
    templated = found[found.sentence1.str.startswith("Giá vàng")]
    assert len(templated) >= 10
    assert templated.wor.min() > 0.6
    stored = search_pairs(workspace, 0, Search(), limit=10_000).pairs
    assert {pair.withheld for pair in stored} == {None}
    assert max(Counter(pair.group for pair in stored).values()) <= 0.05 * len(stored)
    assert sanh("check", "--json").json["ok"]

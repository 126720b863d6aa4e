"""A story keeps all of its words and its own date, and takes nothing from around it."""

import pytest

from crawler.articles.article import article_sentences
from crawler.extract.page import extract_article
from crawler.text.paragraphs import clean_paragraphs
from tests.crawler.articles.test_files import COSTS, FERRY, OPENS, WATCH
from vietnamese.timestamps import local_time

PARK = "Bến phà cũ sẽ được cải tạo thành công viên ven sông cho người dân đi bộ."
STORY = [OPENS, COSTS, FERRY, WATCH, PARK]


def page(paragraphs=STORY, *, head="", above="", below="", box="content"):
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    html = f"""<html><head><meta charset="utf-8"><title>Cầu mới</title>{head}</head><body>
        <main><h1>Cầu mới</h1>{above}<div class="{box}">{body}</div></main>{below}</body></html>"""
    return extract_article(html.encode(), url=None, outlets={})


@pytest.mark.parametrize(
    ("words", "marked"),
    [
        ("Bến Lội", '<a class="tooltip" href="/a">Bến Lội</a>'),
        ("Bến Lội", '<a class="related-keyword" href="/a">Bến Lội</a>'),
        ("Bến Lội", '<b><span class="location">Bến Lội</span></b>'),
        ("Bến Lội", '<span class="tooltip">Bến Lội<span class="tooltiptext">Tên xã</span></span>'),
        ("Bến Lội", "<key-word>Bến Lội</key-word>"),
        ("Bến Lội", '<button>Bến Lội</button><span style="display: none">quảng cáo</span>'),
        ("Sở Xây dựng", '<span class="source">Sở Xây dựng</span>'),
        ("Mây Trắng", '<span class="author">Mây Trắng</span>'),
        ("Sáng nay", '<span class="location-stamp">Mây Trắng</span>Sáng nay'),
        (FERRY[10:-1], f'<a href="/bai-104512.html">{FERRY[10:-1]}</a>'),
    ],
)
def test_no_word_leaves_a_sentence_for_its_markup(words, marked):
    assert article_sentences(page([one.replace(words, marked) for one in STORY])) == STORY


@pytest.mark.parametrize("box", ["entry-content has-comments", "post comments-open tag-cookies"])
def test_a_class_that_tells_of_the_pages_state_hides_no_story(box):
    assert article_sentences(page(box=box)) == STORY


@pytest.mark.parametrize(
    "closed",
    [
        f"{WATCH} Nguồn: Sở Xây dựng",
        f"{WATCH} (Nguồn: TTXVN)",
        f"{WATCH[:-1]} (Nguồn: TTXVN).",
        f"{WATCH} (Theo Báo Mây Trắng)",
    ],
)
def test_a_paragraph_that_names_its_source_stays(closed):
    written = [OPENS, COSTS, FERRY, closed, PARK]
    assert clean_paragraphs(written) == article_sentences(page(written)) == STORY
    assert article_sentences(page([*STORY[:4], f"{PARK}<br>Ghi rõ nguồn khi đăng lại."])) == STORY


def test_the_same_line_under_a_picture_is_a_caption():
    caption = '<img src="a.jpg"></p><p>Cầu nhìn từ trên cao. (Nguồn: TTXVN)'
    assert article_sentences(page([*STORY[:2], caption, *STORY[2:]])) == STORY


@pytest.mark.parametrize(
    "closing",
    [
        ["Báo Mây Trắng là cơ quan ngôn luận của Đảng bộ tỉnh.", "Địa chỉ: 12 Hoa Sim, TP. Mây Trắng."],
        ["Bản quyền bài viết này thuộc về Báo Mây Trắng. Không sao chép khi chưa có sự đồng ý bằng văn bản."],
        ["Mọi ý kiến đóng góp xin gửi về hộp thư của chúng tôi.", "Báo Mây Trắng © 2026."],
        ["Tòa soạn đặt tại số 12 đường Hoa Sim, phường Bến Lội.", "Theo dõi Báo Mây Trắng trên Google News."],
    ],
)  # fmt: skip
def test_the_outlets_closing_lines_are_no_story(closing):
    assert clean_paragraphs(STORY + closing) == article_sentences(page(STORY + closing)) == STORY
    assert clean_paragraphs([" ".join(STORY + closing)]) == [" ".join(STORY)]


@pytest.mark.parametrize(
    "last",
    [
        "Công ty bị phạt vì vi phạm bản quyền phần mềm.",
        "Báo cáo của sở là cơ sở để tỉnh ra quyết định.",
        "Trụ sở mới của xã sẽ đặt cạnh chân cầu.",
        "Bản quyền truyền hình giải đấu thuộc về đài Mây Trắng.",
    ],
)
def test_news_of_rights_and_addresses_stays(last):
    assert clean_paragraphs([*STORY, last])[-1] == last


@pytest.mark.parametrize(
    "parts",
    [
        {"above": "<div>10h30 - 10/03/2026</div>"},
        {"above": "<div>Thứ 3 - 10/03/2026</div>"},
        {"above": "<div>Cập nhật 20/04/2026</div><div>Đăng ngày 10/03/2026</div>"},
        {"above": '<time itemprop="dateModified" datetime="2026-04-20">10/03/2026 08:15 | Cập nhật 20/04/2026</time>'},
        {"above": "<div>10/03/2026</div>", "below": '<div class="comments"><time datetime="2026-05-02">Hôm qua</time></div>'},
        {"head": '<meta name="DC.date" content="2026-03-10">'},
    ],
)  # fmt: skip
def test_the_date_is_the_day_of_publication(parts):
    assert str(local_time(page(**parts).published).date()) == "2026-03-10"

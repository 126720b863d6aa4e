"""Saved pages of real outlets, each with phrases that must and must not come out."""

import csv
from datetime import datetime
from functools import cache

import pytest

from crawler.discover.listings import read_feed
from crawler.discover.sections import article_links
from crawler.extract.page import parse_html
from crawler.outlets.catalogue import outlets_by_host
from tests.support.news_site import FURNITURE, LAYOUTS, article_page
from vietnamese.spelling import sentence_key
from vietnamese.timestamps import local_time

# The day, the story's first and last words, and some of the page's furniture.
ARTICLES = {
    "znews_2026-03-25_4b0993": ("2025-02-02", "Việc Apple tiếp tục", "trong ngành vượt qua.", ["Minh Hoàng", "Cơ quan chủ quản"]),
    "vnexpress_2025-10-22_68d587": ("2025-10-22", "Người đàn ông 63 tuổi", "hoặc xạ trị.", ["Y bác sĩ nội soi cho bệnh nhân"]),
    "vnexpress_2019-02-18_800182": ("2019-02-18", "Hai sĩ quan và 12", "ông Dậu chia sẻ.", ["Mặt bia mộ ghi thông tin"]),
    "vnexpress_2019-02-15_fd8bca": ("2019-02-08", "Nếu kiếm tiền từ nhỏ", "các kỹ năng mới.", ["Bankrate", "8 điều nếu bỏ qua"]),
    "cafef_2026-02-01_1d2fa8": ("2018-07-28", "Khi bạn đang trải qua", "và tốt đẹp hơn.", ["Copy link"]),
    "baochinhphu_2026-03-08_e6eb7e": ("2026-03-01", "Tháng 3/2026 có nhiều", "của pháp luật.", ["Châu Âu: Nhiều chính sách", "(Chinhphu.vn)"]),
    "cafef_2026-03-08_df4375": ("2026-03-07", "“Sau tháng 9/2026", "dữ liệu của FTSE.", ["Dương Ngọc"]),
    "dantri_2026-03-08_7461b6": ("2026-03-07", "Giá vàng trong nước", "23.855-26.259 đồng.", ["(Dân trí)"]),
    "nld_2026-03-08_4d51bf": ("2026-03-07", "Không ít hộ kinh doanh", "500 triệu đồng/năm.", ["Minh Chiến", "Chuyên gia về thuế đã nêu"]),
    "tuoitre_2026-03-08_e30094": ("2026-03-07", "Xung đột ở khu vực", "lâu như hoa.", ["NHẬT XUÂN", "tác giả khác"]),
    "vietnamnet_2026-03-08_42aab6": ("2026-03-07", "CTCP Tập đoàn FLC", "giao dịch hoàn toàn.", ["Duy Anh", "Hồng Khanh"]),
    "vnexpress_2021-01-16_100324": ("2021-01-13", "Hơn 23h, chiến sĩ", "gần 2.800 người.", ["VnExpress"]),
    "plo_2025-10-12_7583f9": ("2025-10-09", "VKSND khu vực 7", "là không đúng.", ["HĐXX sơ thẩm tuyên án vụ kiện", "Nhận diện"]),
}  # fmt: skip
REJECTED = {"laodong_2026-06-08_859611": "video_only", "dantri_2026-06-08_33550d": "not_found"}
FIRST_IN_FEED = {
    "dantri_2026-11-07_kinh-doanh": "2026-11-07T09:01:50",
    "thanhnien_2026-11-07_kinh-doanh": "2026-11-07T08:54:00",
    "tuoitre_2026-11-07_kinh-doanh": "2026-11-07T08:06:00",
    "vietnamnet_2026-11-07_kinh-doanh": "2026-11-07T09:13:01",
    "vnexpress_2019-02-15_tin-moi-nhat": "2019-02-14T13:34:15",
    "vnexpress_2019-02-18_tin-moi-nhat": "2019-02-18T20:35:51",
    "vnexpress_2026-11-07_kinh-doanh": "2026-11-07T07:00:00",
}


@pytest.fixture(scope="module")
def pages(real_data):
    with (real_data / "pages" / "pages.tsv").open(encoding="utf-8") as file:
        found = {
            real_data / "pages" / row["file"]: row["url"]
            for row in csv.DictReader(file, delimiter="\t")
        }
    return {path.stem: (path, url) for path, url in found.items()}


@cache
def all_text(path):
    return " ".join(parse_html(path.read_bytes()).get_text(" ").split())


@pytest.mark.parametrize("way", [[], ["--generic"]], ids=["outlet", "generic"])
@pytest.mark.parametrize("name", ARTICLES)
def test_an_article_gives_its_story_and_nothing_else(sanh, pages, name, way):
    (path, url), (day, first, last, furniture) = pages[name], ARTICLES[name]
    article = sanh("extract", path, "--url", url, "--json", *way).json
    text = " ".join(article["sentences"])
    on_page = all_text(path)
    assert article["published"].startswith(day)
    assert text.startswith(first)
    assert text.endswith(last)
    assert [phrase for phrase in furniture if phrase in text or phrase not in on_page] == []
    assert len(set(map(sentence_key, article["sentences"]))) == len(article["sentences"])


def test_every_other_page_is_rejected_with_its_reason(sanh, pages):
    for name in pages.keys() - ARTICLES.keys():
        path, url = pages[name]
        assert sanh("extract", path, "--url", url, "--json").json == {
            "rejected": REJECTED.get(name, "section_page")
        }
        if name not in REJECTED:
            assert len(article_links(parse_html(path.read_bytes()), url)) >= 10, name


def test_every_feed_gives_its_dates_in_vietnams_time(real_data):
    for path in (real_data / "feeds").iterdir():
        moments = [
            local_time(link.published)
            for link in read_feed(path.read_bytes(), "https://a.example/rss")
        ]
        assert moments[0] == datetime.fromisoformat(FIRST_IN_FEED[path.stem] + "+07:00")
        assert all(abs(moment - moments[0]).days < 5 for moment in moments)


@pytest.mark.parametrize("layout", range(len(LAYOUTS)))
@pytest.mark.parametrize(
    "url", ["https://unknown.example/tin-1.html", "https://vnexpress.net/tin-1.html"]
)
def test_an_unknown_site_or_a_changed_layout_still_works(sanh, tmp_path, layout, url):
    body = [
        f"Đoạn thứ {n} kể rằng người dân trong xã đã cùng nhau sửa xong con đường ra bến."
        for n in range(5)
    ]
    lead = "Con đường ra bến vừa được sửa xong sau nhiều năm xuống cấp."
    page = article_page(
        {"title": "Sửa đường", "summary": lead, "text": "\n".join(body)}, layout=layout
    )
    assert FURNITURE["footer"] in page
    (tmp_path / "page.html").write_text(page, encoding="utf-8")
    assert sanh("extract", tmp_path / "page.html", "--url", url, "--json").json["sentences"] == [
        lead,
        *body,
    ]


def test_the_shipped_outlets():
    assert len(outlets_by_host()) >= 15
    assert {"dantri.com.vn", "vnexpress.net", "thanhnien.vn"} <= outlets_by_host().keys()

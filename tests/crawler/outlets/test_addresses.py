import pytest

from crawler.outlets.addresses import clean_url, outlet_of, url_key

STORY = "https://bao.example/xa-hoi/mua-lon-12.html"


@pytest.mark.parametrize(
    "variant",
    [
        "http://bao.example/xa-hoi/mua-lon-12.html",
        "HTTPS://WWW.Bao.Example:443/xa-hoi/mua-lon-12.html#comments",
        "https://m.bao.example/xa-hoi/mua-lon-12.html?utm_source=zalo&fbclid=x&zarsrc=30",
        "https://amp.bao.example/xa-hoi/mua-lon-12.html",
        "https://bao.example/amp/xa-hoi/mua-lon-12.html",
        "https://bao.example/xa-hoi/mua-lon-12.html/amp/",
        "https://bao.example/xa-hoi/mua-lon-12.amp",
        "https://bao.example/xa-hoi/mua-lon-12.amp.html",
        "https://bao.example/xa-hoi/mua-lon-12.html?amp=1",
        "https://bao.example/xa-hoi/mua-lon-12.html?outputType=amp",
        "https://bao.example/xa-hoi/mua%2Dlon-12.html",
    ],
)
def test_variants_of_an_address_have_one_key(variant):
    assert url_key(variant) == url_key(STORY)


def test_different_articles_keep_different_keys():
    urls = [
        STORY,
        STORY + "?id=2",
        STORY + "?id=3",
        STORY.replace("bao.example", "bao.example:8080"),
        STORY.replace("bao.example", "e.bao.example"),
        STORY.replace("12", "13"),
    ]
    assert len({url_key(url) for url in urls}) == len(urls)


def test_an_address_is_cleaned_but_stays_fetchable():
    cleaned = clean_url(" ../tin mới?id=7&utm_medium=rss#top", base="http://m.bao.example/a/b")
    assert cleaned == "http://m.bao.example/tin%20m%E1%BB%9Bi?id=7"
    assert outlet_of(cleaned) == "bao.example"


@pytest.mark.parametrize(
    "text", ["", "Tin mới", "javascript:go()", "file:///a", "http://", "http://a:b/", "http://[x"]
)
def test_what_is_no_web_address_has_no_key(text):
    assert url_key(text) is None

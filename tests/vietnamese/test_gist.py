import pytest

from vietnamese.gist import gist_of

NEWS = "Học sinh toàn tỉnh sẽ đi học lại."


@pytest.mark.parametrize(
    "sentence",
    [
        "Tuy nhiên, học sinh toàn tỉnh sẽ đi học lại.",
        "Chiều 9/3, đại diện Sở Giáo dục cho biết học sinh toàn tỉnh sẽ đi học lại.",
        "Cũng theo ông Khoa, Giám đốc Sở, học sinh toàn tỉnh sẽ đi học lại.",
        "“Học sinh toàn tỉnh sẽ đi học lại”, ông Khoa nói.",
        "Học sinh toàn tỉnh (Hà Nam) sẽ đi học lại, theo Reuters.",
    ],
)
def test_sources_links_and_addresses_are_taken_out(sentence):
    assert gist_of(sentence).text == NEWS


@pytest.mark.parametrize(
    "sentence",
    [
        "Bà Hoa kiện chủ nhà vì cho rằng ông này đã vi phạm hợp đồng.",
        "Công ty không cho biết số tiền đã bị mất trong vụ cháy.",
        "Giá gạo đạt 500 USD (giảm 5 USD so với tháng trước).",
        "Ông Khoa cho biết sẽ từ chức.",
        "Theo dõi nghi phạm suốt đêm, công an đã bắt được hắn ở bến xe.",
        "",
    ],
)
def test_news_stays(sentence):
    assert gist_of(sentence) == (sentence, (), ())

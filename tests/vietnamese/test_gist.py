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
        "Đại diện hãng hàng không cho biết học sinh toàn tỉnh sẽ đi học lại.",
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
        "Bộ Công Thương bác bỏ thông tin cho rằng giá điện sẽ tăng trong tháng tới.",
        "Ông Khoa phủ nhận việc báo chí đưa tin giá điện sẽ tăng trong tháng tới.",
        "Nhiều người sai lầm khi cho rằng giá điện sẽ tăng trong tháng tới.",
        "Có tin đồn cho rằng giá điện sẽ tăng trong tháng tới.",
        "Theo lời đồn, giá điện sẽ tăng trong tháng tới.",
        "Chẳng ai khẳng định giá điện sẽ tăng trong tháng tới.",
        "Không ai cho rằng giá điện sẽ tăng trong tháng tới.",
        "Đừng cho rằng giá điện sẽ tăng trong tháng tới.",
        "Bộ từ chối cho biết giá điện sẽ tăng bao nhiêu trong tháng tới.",
        "Nếu kết quả cho thấy giá điện sẽ tăng trong tháng tới, chúng tôi sẽ báo.",
        "Giá điện sẽ tăng trong tháng tới, một tin giả viết.",
        "",
    ],
)
def test_news_stays(sentence):
    assert gist_of(sentence) == (sentence, (), ())

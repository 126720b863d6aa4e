import pytest

from corpus.records import Pair
from model.features.conflicts import CONFLICT_FEATURES, conflict_features
from vietnamese.conflicts import find_conflicts


@pytest.mark.parametrize(
    ("first", "second", "kind", "words"),
    [
        ("Có 5 người bị thương.", "Có 6 người bị thương.", "number", ("5", "6")),
        ("Cầu dài 84 m.", "Chiều dài của cây cầu là 120 mét.", "number", ("84 m", "120 mét")),
        ("Ngày 23/6, chợ bị cháy.", "Chợ bị cháy hôm 23.8.", "number", ("23/6", "23.8")),
        ("Chợ cháy khoảng 21h.", "Vào 22h, chợ bốc cháy.", "number", ("21h", "22h")),
        (
            "Anh Tư (25 tuổi) đã ra đầu thú.",
            "Anh Tư (35 tuổi) đã ra đầu thú.",
            "number",
            ("25", "35"),
        ),
        (
            "Bão đổ bộ vào Quảng Nam.",
            "Bão đổ bộ vào Quảng Ngãi.",
            "name",
            ("Quảng Nam", "Quảng Ngãi"),
        ),
        ("Hàng được xuất sang Iran.", "Hàng được xuất sang Iraq.", "name", ("Iran", "Iraq")),
        (
            "Hàng được xuất sang Austria.",
            "Hàng được xuất sang Australia.",
            "name",
            ("Austria", "Australia"),
        ),
        (
            "Lê Văn Lợi đã bị bắt.",
            "Trần Văn Lợi đã bị bắt.",
            "name",
            ("Lê Văn Lợi", "Trần Văn Lợi"),
        ),
        (
            "Công ty đã trả lương.",
            "Công ty chưa trả lương.",
            "negation",
            ("trả lương", "chưa trả lương"),
        ),
        ("Giá xăng tăng mạnh.", "Giá xăng giảm mạnh.", "antonym", ("tăng", "giảm")),
        ("Đội Lào thắng đội Nhật tối qua.", "Đội Nhật thắng đội Lào tối qua.", "role", None),
    ],
)
def test_a_clash_is_found_either_way_round(first, second, kind, words):
    [clash] = [found for found in find_conflicts(first, second) if found.is_clash]
    [turned] = [found for found in find_conflicts(second, first) if found.is_clash]
    assert (clash.kind, turned.first, turned.second) == (kind, clash.second, clash.first)
    assert words in (None, (clash.first, clash.second))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Có 5 người bị thương.", "Có năm người bị thương."),
        ("Giá là 1.500.000 đồng.", "Giá là 1,5 triệu đồng."),
        ("Hãng hàng không mở đường bay.", "Hãng bay mở đường bay."),
        ("Chợ bị cháy ngày 19.5.", "Chợ bị cháy ngày 19/5."),
        ("Chợ bị cháy ngày 19-5-2016.", "Chợ bị cháy ngày 19 tháng 5."),
        ("Cầu khởi công tháng 5.2013.", "Cầu khởi công tháng 5/2013."),
        ("Chợ cháy lúc 17g30.", "Chợ cháy lúc 5 giờ 30 phút chiều."),
        ("Chợ cháy khoảng 1h sáng.", "Chợ cháy khoảng 1h30 sáng."),
        ("Số tiền bị mất là 184 triệu đồng.", "Số tiền bị mất là gần 200 triệu đồng."),
        ("Độ che phủ rừng giảm 6,1%.", "Độ che phủ rừng giảm 6%."),
        ("Chợ ở phường 5, TP.HCM bị cháy.", "Chợ ở P.5, Thành phố Hồ Chí Minh bị cháy."),
        ("Theo BBC, chợ đã bị cháy hết trong đêm.", "Theo CNN, chợ đã bị cháy hết trong đêm."),
        ("Antoni Macierewicz sẽ từ chức.", "Antoni Macherevich sẽ từ chức."),
        ("Vốn góp tại SaigonBank đã giảm.", "Vốn góp tại SGB đã giảm."),
    ],
)
def test_other_spellings_sources_and_rounding_are_no_difference(first, second):
    assert find_conflicts(first, second) == find_conflicts(second, first) == ()


def test_unrelated_names_and_numbers_are_not_set_against_each_other():
    found = find_conflicts(
        "Tại HCM, xe tải chở 3 tấn gạo bị lật.", "Xe tải bị lật ở P.7 làm 2 người chết."
    )
    assert not any(conflict.is_clash for conflict in found)
    assert {conflict.first + conflict.second for conflict in found} == {"HCM", "3 tấn", "7", "2"}


def test_models_get_the_same_conflicts_as_people():
    pairs = [Pair("Chợ bị cháy ngày 19.5.", f"Chợ bị cháy ngày {day}/5.") for day in (19, 20)]
    assert list(conflict_features(pairs)[:, CONFLICT_FEATURES.index("number")]) == [0, 1]

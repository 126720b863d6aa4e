import json

import pytest

from vietnamese.timestamps import local_time, parse_date


@pytest.mark.parametrize(
    ("text", "in_vietnam"),
    [
        ("Sat, 07 Nov 2026 09:01:50 +0700", "2026-11-07 09:01:50"),
        ("Sat, 07 Nov 26 09:42:09 +0700", "2026-11-07 09:42:09"),
        ("Sat, 07 Nov 2026 09:42:09 +07", "2026-11-07 09:42:09"),
        ("Sat, 07 Nov 2026 08:48:49 GMT+7", "2026-11-07 08:48:49"),
        ("Sat, 07 Nov 2026 02:00:00 GMT", "2026-11-07 09:00:00"),
        ("Sat, 07 Nov 2026 02:00:00", "2026-11-07 02:00:00"),
        ("2026-11-07T02:00:00Z", "2026-11-07 09:00:00"),
        ("2026-11-07T02:00:00-05:00", "2026-11-07 14:00:00"),
        ("2026-11-07T09:13:01.000 +07:00", "2026-11-07 09:13:01"),
        ("2026-11-07", "2026-11-07 00:00:00"),
        ("11/7/2026 8:06:00\u202fAM", "2026-11-07 08:06:00"),
        ("11/7/2026 12:06:00 AM", "2026-11-07 00:06:00"),
        ("25/7/2026 8:06:00 PM", "2026-07-25 20:06:00"),
        ("11/07/2026 08:06 PM", "2026-07-11 20:06:00"),
        ("11/7/2026", "2026-07-11 00:00:00"),
        ("04:00AM, 05/19/16", "2016-05-19 04:00:00"),
        ("Thứ 6, 14:28, 03/06/2016", "2016-06-03 14:28:00"),
        ("Thứ sáu, 03/06/2016 - 13:00", "2016-06-03 13:00:00"),
        ("03.06.2016 | 15:43 PM", "2016-06-03 15:43:00"),
        ("17:52 ngày 03 tháng 06 năm 2016", "2016-06-03 17:52:00"),
        ("Thứ ba, 31 Tháng năm 2016, 06:53 GMT+7", "2016-05-31 06:53:00"),
        ("3 tháng mười hai năm 2016", "2016-12-03 00:00:00"),
        ("26/5/2016 | 6:05:05 Chiều", "2016-05-26 18:05:05"),
        ("10h29' 03-06-2016", "2016-06-03 10:29:00"),
        ("May 19, 2016", "2016-05-19 00:00:00"),
        ("Đăng: 2016-05-23 16:17:37 Cập nhật: 2016-05-24 17:10:06", "2016-05-23 16:17:37"),
        ("Đăng ngày 23-05-2016 Sửa ngày 24-05-2016 13:34", "2016-05-23 13:34:00"),
    ],
)
def test_a_date_is_read_as_its_outlet_meant_it(text, in_vietnam):
    assert f"{local_time(parse_date(text)):%Y-%m-%d %H:%M:%S}" == in_vietnam


@pytest.mark.parametrize(
    "text", ["", "03/06 13:17", "10:54 AM 02/06/206", "31/02/2016", "0001-01-01", "Chung cư 727"]
)
def test_what_is_no_whole_date_is_not_guessed(text):
    assert parse_date(text) is None


def test_vims_dates_fall_in_the_months_it_was_collected(real_data):
    lines = (real_data / "vims/articles.jsonl").read_bytes().splitlines()
    moments = [parse_date(json.loads(line)["published"]) for line in lines]
    days = [f"{local_time(moment):%Y-%m-%d}" for moment in moments if moment]
    assert len(days) == 1924  # the other 21 are empty, a headline, or without a whole year
    assert sum(not "2016-05-15" < day < "2016-08-11" for day in days) == 3

import json
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vietnamese.sentences import split_sentences
from vietnamese.spelling import display_text

# A bar marks each place where a sentence ends.
PARAGRAPHS = """
GS.TS. Lê Thị Mây chủ trì hội thảo.|TS. Mây nói ngắn.
Theo BS.CKII. Trần Sông, bệnh nhân đã tỉnh.|ThS.BS. Hà đồng ý.
Th.S. Vũ Núi và KTS. Anh Tuấn cùng dự.|LS. Công cho rằng cần chờ.
Chị vừa nhận bằng TS.|Sau đó chị về nước.
Mr. Brown và Dr. Smith đến St. Petersburg.|Họ ở lại hai ngày.
Lễ hội diễn ra ở TP. Huế và TP. Bà Rịa.|Khách rất đông.
Nước ngập khắp TP.|Người dân phải dắt xe.
Đề án do UBND TP.|Sở Xây dựng góp ý.
Đoàn đến Tp. Vinh, TX. Cửa Lò và TT. Nam Đàn.|Trời mưa.
Nhà ở P. 5, Q. 3, TP. Hồ Chí Minh.|Chủ nhà đi vắng.
Công an H. Củ Chi và UBND X. Tân Phú vào cuộc.|Vụ việc khép lại.
Q. Ba Đình và Q. Hai Bà Trưng có mưa.|Q. Tây Hồ thì không.
Anh sống ở Q.7.|Vợ anh ở Q.1.
Cô chuyển vào TP.HCM.|Nguyễn Văn Mây ở lại.
Họ bay tới TP. HCM.|Hà Nội đang rét.
Cháu T.V.K. (8 tuổi) được đưa đi cấp cứu.|Mẹ cháu là chị Đ.T.Th. rất lo.
Nạn nhân là anh N. V. T. quê ở xa.|Anh đã tỉnh.
Họ tìm đến nhà bà H.|Sau đó cả nhóm bỏ đi.
Người bị hại là chị N.T.L.|Cơ quan điều tra đã lấy lời khai.
Người lái xe là Trần Văn B.|Nạn nhân bị thương nhẹ.
Họ tìm đến nhà ông P.|Nguyễn Văn Mây đi đầu.
Ông Nguyễn V. Hùng và chị N.T. Hoa cùng đến.|Họ ngồi chờ.
Tàu John C. Stennis cập cảng.|Nhà văn J. K. Rowling và ông D. Brown đến thăm.
Đội B. Bình Dương thắng trận.|Man. City thì thua.
Trời nóng 38 độ C.|Hà Nội vắng người.
Trời lạnh 5°C.|Sa Pa có băng.
Họ nằm ở bảng B.|Brazil là đối thủ đầu tiên.
Bệnh nhân mắc viêm gan B.|20 người khác âm tính.
Cà rốt giàu vitamin A.|Gan cũng thế.
Giá là 1.250.000 đồng, tăng 2.5%.|300 người đã mua.
Hạn chót là ngày 30.6.2026.|Hồ sơ nộp muộn bị loại.
Anh sinh năm 1990.|Năm 2010 anh đi làm.
Xem tr. 25 của báo cáo.|Vé giá 2 tr.|Ai cũng chê đắt.
Chợ bán rau, cá, v.v.|Giá khá rẻ.
Chợ bán rau, cá... và thịt.|Có cả hoa, quả…|Khách rất đông.
1. Nộp hồ sơ tại xã.|2. Chờ kết quả.
Hồ sơ gồm: 1. Đơn đề nghị; 2. Ảnh chân dung.|Lệ phí được miễn.
Cô hỏi: “Ai đấy?”|Không ai đáp.
“Bao giờ xong?” - Chủ tịch xã hỏi.|Nhà thầu im lặng.
“Tôi mừng lắm!”, bà nói.|“Cả nhà đều khỏe.|Cảm ơn bác sĩ”.|Bà ra về.
Ông đáp: "Được."|"Mai tôi đến", khách nói.
Anh kể: “… Mây đã đi rồi.”|Rồi anh khóc.
Phim “Mẹ ơi! Con về rồi” ra rạp hôm nay.|Vé đã hết.
Giá tăng mạnh (năm ngoái là 5 triệu. Năm nay là 9 triệu) khiến khách bỏ đi.|Chợ vắng.
Cầu đã xong.|(Trước đó cầu hỏng hai lần.)|Xe đi lại bình thường.
Vết thương không nặng.Anh đã về nhà.
Xem tại baomau.vn hoặc viết tới toasoan@baomau.vn.|iPhone cũng đọc được.
Hãng Mây Co. Ltd. (Nhật Bản) ký với Sông Corp.|Hợp đồng kéo dài ba năm.
Thật vậy sao?!|Không thể tin được!|Ai ngờ.
""".strip().splitlines()


@pytest.mark.parametrize("marked", PARAGRAPHS)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_sentences_end_where_a_reader_ends_them(marked, form):
    paragraph = unicodedata.normalize(form, marked.replace("|", " "))
    assert split_sentences(paragraph) == marked.replace("nặng.", "nặng.|").split("|")


def test_the_reference_cases(real_data):
    for line in (real_data / "cases/sentences.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        assert split_sentences(case["text"]) == case["sentences"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*'.?!…"“”()-: ', " ", "TP", "H", "Hà", "và", "1", "TS"])))
def test_no_character_is_lost_or_added(pieces):
    paragraph = "".join(pieces)
    sentences = split_sentences(paragraph)
    assert "".join(sentences).replace(" ", "") == display_text(paragraph).replace(" ", "")
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)

import pytest

from corpus.formats.options import in_app_words
from corpus.labelling.round_names import round_title
from corpus.language import _, speaking
from corpus.retranslation import retranslated


@pytest.mark.parametrize(("stored", "read"), [("en", "vi"), ("vi", "en")])
def test_a_stored_message_and_a_default_name_follow_their_reader(stored, read):
    def messages():
        return [_("Storing pairs"), _("Practice on {count:,} {count:pair|pairs}.", count=1200)]

    with speaking(stored):
        kept, name = messages(), _("Writing {number}", number=3)
    with speaking(read):
        assert [retranslated(text, stored) for text in kept] == messages()
        assert retranslated("No such message.", stored) == "No such message."
        assert (round_title(name), round_title("Pilot 3")) == (
            _("Writing {number}", number=3),
            "Pilot 3",
        )


@pytest.mark.parametrize(
    "home", ["/srv/my lab/data/uploads/", "C:\\Users\\Lan\\sanh-data\\uploads\\"]
)
def test_an_error_names_an_upload_without_its_temporary_folder(home):
    message = f"Cannot read {home}{'0f' * 16}{home[-1]}cặp câu.csv: it is empty."
    assert in_app_words(message) == "Cannot read cặp câu.csv: it is empty."

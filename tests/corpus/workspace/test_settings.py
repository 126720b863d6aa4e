import pytest

from corpus.errors import UserError
from corpus.language import speaking
from corpus.workspace.backups import BackupSettings


def test_saving_a_section_keeps_the_rest_of_the_file(workspace):
    path = workspace.home / "settings.toml"
    path.write_bytes("\ufeff# ghi chú\r\n[backups]\r\nkeep = 3\r\n[other]\r\nx = 1\r\n".encode())
    assert BackupSettings.load(workspace).keep == 3
    BackupSettings(keep=5).save(workspace)
    assert BackupSettings.load(workspace).keep == 5
    assert "# ghi chú" in path.read_text(encoding="utf-8")
    assert "x = 1" in path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("[backups]\nkeep = 0", "keep"), ("[backups]\nkep = 2", "kep"), ("[backups\n", "line 1")],
)
def test_a_mistake_in_the_file_is_named(workspace, text, cause):
    (workspace.home / "settings.toml").write_text(text, encoding="utf-8")
    with pytest.raises(UserError, match=cause):
        BackupSettings.load(workspace)


@pytest.mark.parametrize(
    ("language", "cause"),
    [("en", "keep: give at least 1"), ("vi", "keep: hãy nhập số từ 1 trở lên")],
)
def test_a_bad_value_is_explained_in_the_readers_language(workspace, language, cause):
    (workspace.home / "settings.toml").write_text("[backups]\nkeep = 0", encoding="utf-8")
    with speaking(language), pytest.raises(UserError, match=cause):
        BackupSettings.load(workspace)

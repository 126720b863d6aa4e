import shutil
from contextlib import closing

import pytest

from corpus.accounts import invitations, logins, people, tokens
from corpus.errors import Forbidden
from corpus.upkeep.restoring import restore
from corpus.workspace import DATABASE_FILE
from corpus.workspace.backups import back_up
from corpus.workspace.opening import open_home

OLD, NEW = "the password that leaked", "a password that nobody knows"


def join(workspace, name, role="annotator"):
    person, link = invitations.invite(workspace, name, role=role)
    return person, invitations.accept(workspace, link, name=name, password=OLD, language="en")


def works(workspace, token, kind="api"):
    return tokens.token_holder(workspace, token, kind=kind) is not None


@pytest.mark.parametrize("database_is_lost", [False, True])
def test_a_restore_lets_nobody_back_in(workspace, home, database_is_lost):
    lead, login = join(workspace, "Lan", "administrator")
    deputy, _login = join(workspace, "Minh", "administrator")
    student, students_login = join(workspace, "An")
    revoked, kept = (tokens.create_api_token(workspace, lead.id, name=name) for name in "ab")
    backup = back_up(workspace)
    people.set_active(workspace, student.id, False)
    people.set_role(workspace, deputy.id, "annotator")
    tokens.revoke_api_token(workspace, lead.id, tokens.api_tokens(workspace, lead.id)[0].id)
    logins.change_password(workspace, lead, current=OLD, new=NEW, keep_login=login)
    workspace.close()
    if database_is_lost:
        for part in home.glob(f"{DATABASE_FILE}*"):
            part.unlink()

    restore(home, backup)
    with closing(open_home(home)) as again:
        assert [(one.role, one.active) for one in people.list_people(again)] == [
            ("administrator", True),
            ("annotator", True),
            ("annotator", False),
        ]
        assert [works(again, token) for token in (revoked, kept)] == [False, True]
        assert [works(again, token, "login") for token in (students_login, login)] == [False, True]
        assert logins.log_in(again, "Lan", NEW, address="")
        with pytest.raises(Forbidden):
            logins.log_in(again, "Lan", OLD, address="")


def test_what_was_revoked_before_there_was_a_record_stays_revoked(workspace, home):
    (student, _login), (other, _login) = join(workspace, "An"), join(workspace, "Bình")
    token = tokens.create_api_token(workspace, other.id, name="script")
    backup = back_up(workspace)
    people.set_active(workspace, student.id, False)
    tokens.revoke_api_token(workspace, other.id, tokens.api_tokens(workspace, other.id)[0].id)
    (backup.parent / "access.json").unlink()
    restore(home, backup)
    assert not people.get_person(workspace, student.id).active
    assert not works(workspace, token)


def test_undoing_a_restore_brings_back_the_tokens_made_since(workspace, home):
    person, _login = join(workspace, "An")
    backup = back_up(workspace)
    token = tokens.create_api_token(workspace, person.id, name="script")
    restore(home, restore(home, backup).previous)
    assert works(workspace, token)


def test_a_computer_that_was_left_behind_does_not_overrule_a_newer_backup(
    workspace, home, tmp_path, monkeypatch
):
    with monkeypatch.context() as long_ago:
        long_ago.setattr("time.time", lambda: 1e9)
        student, _login = join(workspace, "An")
    restore(tmp_path / "laptop", back_up(workspace))
    with closing(open_home(tmp_path / "laptop")) as laptop:
        people.set_active(laptop, student.id, False)
        newer = shutil.copy(back_up(laptop), tmp_path / "carried.zip")
    restore(home, newer)
    assert not people.get_person(workspace, student.id).active

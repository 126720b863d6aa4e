"""Writing rounds for tests. All of it goes through the real queue."""

from uuid import uuid4

from corpus.labelling.rounds import RoundOptions
from corpus.writing.rounds import open_writing_round
from corpus.writing.storing import Writing, record_writing
from corpus.writing.tasks import take_writing

PLACES = ["Huế", "Vinh", "Hội An", "Cần Thơ", "Đà Lạt", "Sa Pa", "Cà Mau", "Hạ Long"]


def near_misses(count):
    """Pairs that share no sentence, and in which the first sentence says more."""
    for n in range(count):
        place = PLACES[n % len(PLACES)]
        yield (
            f"Chợ {place} đã phải đóng cửa {n + 2} ngày vì nước sông dâng cao, khiến tiểu thương lo lắng.",
            f"Nước sông lên làm chợ {place} ngừng buôn bán trong {n + 2} hôm liền.",
        )


def writing_round(workspace, kind, size, people=None, **more):
    members = None if people is None else [person.id for person in people]
    return open_writing_round(workspace, kind, RoundOptions(size=size, members=members), **more)


def take_tasks(workspace, person, count=1):
    return take_writing(workspace, person.id, count=count)[0]


def write(workspace, person, task, second=None, *, first=None, op_id=None, **more):
    """Send a task back with these sentences changed, and return the receipt."""
    texts = task.sentence1 if first is None else first, task.sentence2 if second is None else second
    answer = Writing(op_id or uuid4().hex, task.ticket, *texts, **more)
    return record_writing(workspace, person.id, [answer])[0]

"""Who reads pairs for the search: the entailment model, or the lab's language model."""

from collections.abc import Sequence

from corpus.labelling.guidelines import current_guideline
from corpus.records import Pair, Progress, no_progress
from corpus.workspace import Workspace
from model.entailment.reader import EntailmentReader, Reader, Verdict
from model.llm.chat import Chat
from model.llm.judging import JUDGEMENTS, judge
from model.llm.settings import LlmSettings
from model.search.settings import SearchSettings


def reader_for(workspace: Workspace) -> Reader:
    """Return the reader that the workspace's settings choose."""
    settings = LlmSettings.load(workspace)
    if settings.is_on and settings.in_search:
        return LlmReader(settings, current_guideline(workspace).text("en"))
    return EntailmentReader(SearchSettings.load(workspace).entailment_model)


class LlmReader:
    def __init__(self, settings: LlmSettings, guideline: str) -> None:
        self.name, self._guideline = settings.model, guideline
        self._chat = Chat(settings, lambda: None, cache_name=JUDGEMENTS)

    def get_ready(self, progress: Progress) -> None:
        """The server has its model already."""

    def read(
        self, pairs: Sequence[Pair], *, thoroughly: bool = True, progress: Progress = no_progress
    ) -> list[Verdict | None]:
        self._chat.server.heartbeat = lambda: progress("", 0, 0)
        judged = (judge(self._chat, self._guideline, pair) for pair in pairs)
        return [Verdict(*one) if one else None for one in judged]

    def warnings(self) -> list[str]:
        return self._chat.warnings()

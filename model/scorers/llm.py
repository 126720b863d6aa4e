"""The lab's language model as a scorer, with no training."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from pydantic import ValidationError

from corpus.errors import UserError
from corpus.labelling.guidelines import guideline_in_force
from corpus.language import _
from corpus.records import Pair
from corpus.validation import first_problem
from model.base import Context, Options, Scorer, Scores
from model.llm.chat import Chat
from model.llm.judging import JUDGEMENTS, Judgement, judge
from model.llm.settings import LlmSettings


class LlmOptions(Options):
    # By default those under [llm], and the guideline's latest version.
    url: str = ""
    model: str = ""
    guideline: int | None = None
    # A checksum of what the server listed under that name, so that another model is a new version.
    served: str = ""


class Llm(Scorer[LlmOptions]):
    options_type = LlmOptions

    def __init__(self, options: LlmOptions, context: Context) -> None:
        usual = LlmSettings.load(context.workspace) if context.workspace else LlmSettings()
        given = options.model_dump(include={"url", "model"}, exclude_defaults=True)
        try:
            settings = LlmSettings.model_validate(usual.model_dump() | given)
        except ValidationError as error:
            raise UserError(first_problem(error)) from None
        guideline = guideline_in_force(context.workspace, options.guideline)
        chat = Chat(settings, lambda: context.progress("", 0, 0), cache_name=JUDGEMENTS)
        if options.served and chat.listed_model not in ("", options.served):
            raise UserError(
                _(
                    "The server has another model by now than the one that gave this version's "
                    "scores. Choose the model llm again, which makes a new version."
                )
            )
        # The address is not stored unless it was given, so that emptying it stops every request.
        used = {"model": settings.model, "guideline": guideline.version}
        super().__init__(options.model_copy(update=used | {"served": chat.listed_model}), context)
        self._guideline, self._chat = guideline.text("en"), chat
        chat.server.heartbeat = self._report
        self._judged: dict[tuple[str, str], Judgement | None] = {}
        self._total = 0

    def fit(self, pairs: Sequence[Pair]) -> None:
        """There is nothing to learn."""

    def score(self, pairs: Sequence[Pair]) -> Scores:
        return np.array([one.score if one else np.nan for one in self._judge(pairs)])

    def relations(self, pairs: Sequence[Pair]) -> list[str | None]:
        return [one.relation if one else None for one in self._judge(pairs)]

    def save(self, folder: Path) -> None:
        """There is nothing to keep but the options."""

    def load(self, folder: Path) -> None:
        """There is nothing to read."""

    def _judge(self, pairs: Sequence[Pair]) -> list[Judgement | None]:
        keys = [(pair.sentence1, pair.sentence2) for pair in pairs]
        self._total = len(self._judged.keys() | keys)
        for key, pair in zip(keys, pairs, strict=True):
            if key not in self._judged:
                self._report()
                self._judged[key] = judge(self._chat, self._guideline, pair)
        self._chat.require_an_answer()
        self.notes[:] = self._chat.warnings()
        return [self._judged[key] for key in keys]

    def _report(self) -> None:
        self.context.progress(_("Asking the language model"), len(self._judged), self._total)

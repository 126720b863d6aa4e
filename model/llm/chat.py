"""Asking the language model for one JSON object at a time. Only usable answers are kept."""

import json
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from corpus.compute.cache import Cache
from corpus.errors import UserError
from corpus.language import _
from model.llm.failures import REASONS, Unusable
from model.llm.settings import LlmSettings

MOST_FAILURES_IN_A_ROW = 20
_LONGEST_REPLY = 1_000_000
_T = TypeVar("_T")


class Chat:
    """Asks the questions of one run. `cache_name` starts the names of its answers' caches."""

    def __init__(
        self, settings: LlmSettings, heartbeat: Callable[[], object], *, cache_name: str
    ) -> None:
        from model.llm.server import Server  # its client takes a second to import

        self.settings, self.server = settings, Server(settings, heartbeat)
        self.unusable: Counter[str] = Counter()
        self.listed_model = self.server.listed_model()
        self._cache_name = cache_name
        # Known from the first reply on, so the first question is never answered from a cache.
        self._answering_model: str | None = None
        self._answered = self._failures_in_a_row = 0

    def ask(
        self,
        instructions: str,
        data: Mapping[str, str],
        fields: Mapping[str, Any],
        read: Callable[[dict[str, Any]], _T],
    ) -> _T | None:
        """Ask a question and parse the answer with `read`. Count an `Unusable` one, and give None.

        `fields` is the JSON schema of each of the answer's keys. News text goes only into `data`,
        which is sent as JSON in a message of its own.
        """
        question, kept = json.dumps(data, ensure_ascii=False), None
        if self._answering_model is not None:
            kept = self._cache(instructions).get([question]).get(question)
        try:
            answer = json.loads(kept) if kept else self._answer(instructions, question, fields)
            result = read(answer)
        except Unusable as reason:
            self.unusable[str(reason)] += 1
            self._failures_in_a_row += 1
            if self._failures_in_a_row == MOST_FAILURES_IN_A_ROW:
                raise self._no_usable_reply() from None
            return None
        self._answered, self._failures_in_a_row = self._answered + 1, 0
        if not kept:
            self._cache(instructions).put({question: json.dumps(answer).encode()})
        return result

    def require_an_answer(self) -> None:
        """Raise if the model was asked and no reply could be used."""
        if self.unusable and not self._answered:
            raise self._no_usable_reply()

    def warnings(self) -> list[str]:
        refused = [
            _("The server does not take {option}, so requests went without it.", option=option)
            for option in sorted(self.server.refused_options)
        ]
        return refused + [
            _("Replies that could not be used: {count:,}. {cause}.", count=n, cause=_(REASONS[why]))
            for why, n in self.unusable.items()
        ]

    def _cache(self, instructions: str) -> Cache:
        model = f"{self.settings.model} {self.listed_model} {self._answering_model}"
        return Cache(f"{self._cache_name} {self.settings.url} {model} {instructions}")

    def _answer(
        self, instructions: str, question: str, fields: Mapping[str, Any]
    ) -> dict[str, Any]:
        messages = [
            {"role": "system", "content": instructions},
            {"role": "user", "content": question},
        ]
        schema = {"properties": fields, "required": list(fields), "additionalProperties": False}
        form = {"name": "answer", "strict": True, "schema": {"type": "object", **schema}}
        # No limit is set on the tokens, since a thinking model needs thousands before it answers.
        reply = self.server.complete(
            messages,
            {"temperature": 0, "response_format": {"type": "json_schema", "json_schema": form}},
        )
        self._answering_model = reply.model
        if len(reply.text) > _LONGEST_REPLY:
            raise Unusable("reply_too_long")
        if reply.is_cut_off and not reply.text.endswith("}"):
            raise Unusable("reply_cut_off")
        return {name: value for name, value in _object_in(reply.text).items() if name in fields}

    def _no_usable_reply(self) -> UserError:
        message = _(
            "The language model at {host} gives no usable replies. Check its name and the key, or "
            "try a larger model.",
            host=self.settings.host,
        )
        return UserError(" ".join([message, *self.warnings()]))


def _object_in(content: str) -> dict[str, Any]:
    """Read the JSON object after any reasoning, even if a code fence or a remark surrounds it."""
    answer = content.rpartition("</think>")[2]
    if "<think>" not in answer and (start := answer.find("{")) >= 0:
        with suppress(ValueError, RecursionError):
            found: dict[str, Any] = json.JSONDecoder().raw_decode(answer, start)[0]
            return found
    raise Unusable("not_json")

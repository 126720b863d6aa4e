"""Asking the server for one JSON object, with a cache, a cap on requests, and back-off."""

import json
import os
import time
from collections import Counter
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from contextlib import suppress
from threading import Thread
from typing import Any

import requests

from corpus.compute.cache import Cache
from corpus.errors import Unavailable, UserError
from corpus.language import N_, _
from model.llm.settings import KEY_VARIABLE, LlmSettings

# Why a reply could not be used.
REASONS = {
    "request_refused": N_("The server refused the request"),
    "reply_too_long": N_("The reply was too long"),
    "not_a_chat_reply": N_("The reply was not in the form of OpenAI's API"),
    "reply_cut_off": N_("The reply was cut off"),
    "not_json": N_("The reply held no JSON object"),
    "wrong_fields": N_("The reply lacked what was asked for"),
    "unchanged": N_("The sentences were empty or unchanged"),
    "repeated": N_("The corpus has the pair, or has a sentence of it in another split"),
}
BACK_OFF_SECONDS = (1.0, 2.0, 4.0, 8.0, 16.0, 32.0)
_LONGEST_PAUSE = 120
_LARGEST_REPLY = 1_000_000
_MOST_TOKENS = 1024
_REFUSED = (400, 413, 422)


class Unusable(Exception):
    """One reply cannot be used, for the reason in its argument. The next may be fine."""


class CapReached(UserError):
    """The run has made as many requests as the settings allow."""


class Chat:
    """One run's conversation with the server. `heartbeat` is called every second while it waits."""

    def __init__(self, settings: LlmSettings, heartbeat: Callable[[], object]) -> None:
        settings.require_server()
        self.settings, self.heartbeat = settings, heartbeat
        self.requests = 0
        self.unusable: Counter[str] = Counter()
        self._session = requests.Session()
        if key := os.environ.get(KEY_VARIABLE, "").strip():
            if not (key.isascii() and key.isprintable()):
                raise UserError(_("{name} holds characters that no key has.", name=KEY_VARIABLE))
            self._session.headers["Authorization"] = f"Bearer {key}"
        self._plain_requests = False

    def ask(
        self, instructions: str, data: Mapping[str, str], fields: Mapping[str, Any]
    ) -> dict[str, Any]:
        """Return the model's answer. `fields` is the JSON schema of each of its keys.

        News text goes only into `data`, which is sent as JSON in a message of its own.
        """
        question = json.dumps(data, ensure_ascii=False)
        cache = Cache(f"llm {self.settings.url} {self.settings.model} {instructions}")
        content = cache.get([question]).get(question)
        if content is None:
            content = self._complete(instructions, question, fields).encode(errors="replace")
            cache.put({question: content})
        return _object_in(content.decode())

    def warnings(self) -> list[str]:
        return [
            _("Replies that could not be used: {count:,}. {cause}.", count=n, cause=_(REASONS[why]))
            for why, n in self.unusable.items()
        ]

    def _complete(self, instructions: str, question: str, fields: Mapping[str, Any]) -> str:
        messages = [
            {"role": "system", "content": instructions},
            {"role": "user", "content": question},
        ]
        plain = {"model": self.settings.model, "messages": messages}
        schema = {"type": "object", "properties": fields, "required": list(fields)}
        form = {
            "name": "answer",
            "strict": True,
            "schema": schema | {"additionalProperties": False},
        }
        steered = plain | {
            "temperature": 0,
            "max_tokens": _MOST_TOKENS,
            "response_format": {"type": "json_schema", "json_schema": form},
        }
        body = None if self._plain_requests else self._post(steered)
        if body is None:
            # Servers differ in the options that they accept.
            if (body := self._post(plain)) is None:
                raise Unusable("request_refused")
            self._plain_requests = True
        try:
            choice = json.loads(body)["choices"][0]
            content = (choice["message"]["content"] or "").strip()
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise Unusable("not_a_chat_reply") from None
        if choice.get("finish_reason") == "length" and not content.endswith("}"):
            raise Unusable("reply_cut_off")
        return str(content)

    def _post(self, request: Mapping[str, Any]) -> bytes | None:
        """Return the reply's body, or None if the server objects to this one request."""
        for pause in (*BACK_OFF_SECONDS, None):
            self._count_request()
            try:
                status, asked_pause, body = self._awaited(lambda: self._send(request))
            except requests.RequestException as error:
                # Its text is not shown, since it may quote a header.
                cause, asked_pause = type(error).__name__, 0
            else:
                if status == 200 or status in _REFUSED:
                    return body if status == 200 else None
                if status not in (408, 429) and status < 500:
                    raise self._refusal(status)
                cause = f"HTTP {status}"
            if pause is not None:
                self._pause(min(max(pause, asked_pause), _LONGEST_PAUSE))
        raise Unavailable(
            _(
                "The language model at {host} does not answer ({cause}). Check that it runs, then "
                "start again. The answers so far are kept.",
                host=self.settings.host,
                cause=cause,
            )
        )

    def _send(self, request: Mapping[str, Any]) -> tuple[int, float, bytes]:
        """Return the status, the pause that the server asks for, and the body."""
        with self._session.post(
            f"{self.settings.url}/chat/completions",
            json=request,
            timeout=self.settings.timeout_seconds,
            # The text goes to the host that the lead was shown, and to no other.
            allow_redirects=False,
            stream=True,
        ) as reply:
            body = b""
            for chunk in reply.iter_content(65536):
                if len(body := body + chunk) > _LARGEST_REPLY:
                    raise Unusable("reply_too_long")
            pause = reply.headers.get("Retry-After", "")
            return reply.status_code, float(pause) if pause.isdecimal() else 0, body

    def _awaited(self, send: Callable[[], tuple[int, float, bytes]]) -> tuple[int, float, bytes]:
        """Send in a thread, so that a slow server does not keep a job from being cancelled."""
        sent: Future[tuple[int, float, bytes]] = Future()

        def run() -> None:
            try:
                sent.set_result(send())
            except Exception as error:
                sent.set_exception(error)

        Thread(target=run, daemon=True).start()
        while not wait([sent], timeout=1).done:
            self.heartbeat()
        return sent.result()

    def _pause(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        while (left := until - time.monotonic()) > 0:
            self.heartbeat()
            time.sleep(min(left, 1))

    def _count_request(self) -> None:
        if self.requests >= self.settings.max_requests:
            raise CapReached(
                _(
                    "The cap of {count:,} requests to the language model was reached. Start again "
                    "to go on from there, or raise max_requests under [llm].",
                    count=self.settings.max_requests,
                )
            )
        self.requests += 1

    def _refusal(self, status: int) -> UserError:
        """Explain by the status alone, since some servers quote the key in their reply."""
        if status in (401, 403):
            message = N_(
                "{host} refused the key (HTTP {status}). Set {name}, then start Sánh again."
            )
        else:
            message = N_(
                "{host} answered HTTP {status}. Check the model's name, and the address, which "
                "usually ends in /v1."
            )
        return UserError(_(message, host=self.settings.host, status=status, name=KEY_VARIABLE))


def _object_in(content: str) -> dict[str, Any]:
    """Read the JSON object after any reasoning, even if a code fence or a remark surrounds it."""
    answer = content.rpartition("</think>")[2]
    if (start := answer.find("{")) >= 0:
        with suppress(ValueError, RecursionError):
            found: dict[str, Any] = json.JSONDecoder().raw_decode(answer, start)[0]
            return found
    raise Unusable("not_json")

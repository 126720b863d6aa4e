"""Requests to the language model's server. OpenAI's client does the protocol and the retries."""

import hashlib
import ipaddress
import json
import os
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from contextlib import suppress
from threading import Thread
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlsplit

import openai

from corpus.errors import Unavailable, UserError
from corpus.language import N_, _
from model.llm.failures import CapReached, Unusable
from model.llm.settings import KEY_VARIABLE, LlmSettings

RETRIES = 6
# The options that a request can do without, with the words by which a server objects to each.
_OPTIONAL = {"temperature": ("temperature",), "response_format": ("response_format", "json_schema")}
_REFUSED = (400, 413, 422)
_T = TypeVar("_T")


class Reply(NamedTuple):
    text: str
    is_cut_off: bool
    # As the server calls the model that answered.
    model: str


class Server:
    """The connection to the server. `heartbeat` is called every second while a request waits."""

    def __init__(self, settings: LlmSettings, heartbeat: Callable[[], object]) -> None:
        settings.require_server()
        self.settings, self.heartbeat = settings, heartbeat
        self.requests = 0
        self.refused_options: set[str] = set()
        key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise UserError(_("{name} holds characters that no key has.", name=KEY_VARIABLE))
        # Left to itself, the client would send the environment's OpenAI account to any server.
        self._headers: dict[str, str | openai.Omit] = {
            "Authorization": f"Bearer {key}" if key else openai.omit,
            "OpenAI-Organization": openai.omit,
            "OpenAI-Project": openai.omit,
        }
        # The text goes to the host that the lead was shown, and to no other.
        transport = openai.DefaultHttpxClient(
            follow_redirects=False,
            trust_env=not _is_this_machine(settings.url),
            event_hooks={"request": [self._count]},
        )
        self._client = openai.OpenAI(
            base_url=settings.url,
            api_key=key or "none",
            timeout=settings.timeout_seconds,
            http_client=transport,
        )

    def listed_model(self) -> str:
        """Return a checksum of what the server lists as the model, or "" if it lists nothing."""
        models = self._client.with_options(max_retries=0).models
        with suppress(openai.APIError, ValueError, TypeError, AttributeError):
            listed = self._awaited(lambda: models.list(extra_headers=self._headers)).data
            # A server of one model answers with it under any name.
            names = (self.settings.model, f"{self.settings.model}:latest")
            own = [one for one in listed if one.id in names] or listed
            facts = json.dumps([_lasting_facts(one.to_dict(warnings=False)) for one in own])
            return hashlib.sha256(facts.encode()).hexdigest()[:12] if own else ""
        return ""

    def complete(self, messages: Any, options: Mapping[str, Any]) -> Reply:
        """Return the reply. An option is left out only if the server objects to it by name."""
        sent = {name: value for name, value in options.items() if name not in self.refused_options}
        try:
            completion = self._create(messages, sent)
            choice = completion.choices[0]
            text = (choice.message.content or "").strip()
            return Reply(text, choice.finish_reason == "length", str(completion.model))
        except openai.APIConnectionError as error:
            # Its text is not shown, since it may quote a header.
            raise self._unavailable(type(error).__name__) from None
        except openai.APIStatusError as error:
            self._raise_unless_about_one_request(error)
            named = {name for name in sent if any(w in error.message for w in _OPTIONAL[name])}
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise Unusable("not_a_chat_reply") from None
        if not named:
            raise Unusable("request_refused")
        reply = self.complete(messages, {n: value for n, value in sent.items() if n not in named})
        self.refused_options |= named
        return reply

    def _create(self, messages: Any, options: Mapping[str, Any]) -> Any:
        if (left := self.settings.max_requests - self.requests) < 1:
            raise CapReached(
                _(
                    "The cap of {count:,} requests to the language model was reached. Start again "
                    "to go on from there, or raise max_requests under [llm].",
                    count=self.settings.max_requests,
                )
            )
        create = self._client.with_options(max_retries=min(RETRIES, left - 1)).chat.completions
        request = {"model": self.settings.model, "messages": messages, **options}
        return self._awaited(lambda: create.create(**request, extra_headers=self._headers))

    def _count(self, request: Any) -> None:
        self.requests += request.method == "POST"

    def _awaited(self, send: Callable[[], _T]) -> _T:
        """Send in a thread, so that a slow server does not keep a job from being cancelled."""
        sent: Future[_T] = Future()

        def run() -> None:
            try:
                sent.set_result(send())
            except Exception as error:
                sent.set_exception(error)

        Thread(target=run, daemon=True).start()
        while not wait([sent], timeout=1).done:
            self.heartbeat()
        return sent.result()

    def _raise_unless_about_one_request(self, error: openai.APIStatusError) -> None:
        """Raise if later requests would fail too, without the server's text: some quote the key."""
        status, said = error.status_code, error.message.lower().replace("_", " ")
        if status in (401, 403) or (status in _REFUSED and "api key" in said):
            message = N_(
                "{host} refused the key (HTTP {status}). Set {name}, then start Sánh again."
            )
        elif status in _REFUSED:
            return
        elif status in (408, 409, 429) or status >= 500:
            raise self._unavailable(f"HTTP {status}") from None
        else:
            message = N_(
                "{host} answered HTTP {status}. Check the model's name, and the address, which "
                "usually ends in /v1."
            )
        host = self.settings.host
        raise UserError(_(message, host=host, status=status, name=KEY_VARIABLE)) from None

    def _unavailable(self, cause: str) -> Unavailable:
        return Unavailable(
            _(
                "The language model at {host} does not answer ({cause}). Check that it runs, then "
                "start again. The answers so far are kept.",
                host=self.settings.host,
                cause=cause,
            )
        )


def _is_this_machine(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        address = ipaddress.ip_address(host)
        return address.is_loopback or address.is_unspecified
    return host.rstrip(".").rpartition(".")[2] == "localhost"


def _lasting_facts(model: Mapping[str, Any]) -> list[object]:
    """Return what tells one model from another: vLLM gives its `root`, and llama.cpp its `meta`."""
    # Ollama gives the time when the model was made. The others give the time of asking.
    made = model.get("created") if model.get("owned_by") not in ("llamacpp", "vllm") else None
    is_past = isinstance(made, int) and made < time.time() - 5
    return [model.get("id"), model.get("root"), model.get("meta"), made if is_past else None]

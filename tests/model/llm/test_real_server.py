"""The protocol against a server that we did not write: `transformers serve`, with a tiny model."""

import json
import os
import socket
import subprocess
import sys

import pytest

from model.llm.settings import LlmSettings
from tests.support.builders import add_pairs
from tests.support.postgres import free_port
from tests.support.tables import write_jsonl
from tests.support.tiny_models import build_tiny_chat_model
from tests.support.waiting import wait_until

ANSWER = {"relation": "nearly_same", "confidence": 0.8, "rewritten": "Cầu mới đã cho xe chạy."}


@pytest.fixture
def real_server(workspace, tmp_path):
    model, port = build_tiny_chat_model(tmp_path / "chat", json.dumps(ANSWER)), free_port()
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", model]
    command += ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu"]

    def answers():
        assert process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1"}
    with subprocess.Popen(command, env=offline) as process:
        try:
            wait_until(answers)
            LlmSettings(url=f"http://127.0.0.1:{port}/v1", model=model).save(workspace)
            yield
        finally:
            process.terminate()


@pytest.mark.slow
def test_a_real_server_judges_and_writes(workspace, real_server, sanh, tmp_path):
    pair = {"sentence1": "Sáng nay cầu Bến Lội đã thông xe sau hai năm thi công.", "sentence2": "Sau hai năm xây dựng, cầu Bến Lội được khánh thành sáng nay."}  # fmt: skip
    scored = sanh("score", write_jsonl(tmp_path / "in.jsonl", [pair]), "--model", "llm", "--json")
    assert (scored.json["scores"], scored.json["relations"]) == ([0.9], ["nearly_same"])
    add_pairs(workspace, [tuple(pair.values())], split="train")
    made = sanh("generate", "reword", "--count", 1, "--json").json
    assert (made["stored"], made["requests"], made["dropped"]) == (1, 1, {})

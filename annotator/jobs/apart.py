"""Running an operation in a process of its own, so that no model stays in the server's memory."""

import json
import os
import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from pydantic_core import to_json

from annotator.jobs.children import become_child
from annotator.operations.base import Call, Operation, Options
from corpus.errors import UserError
from corpus.language import current_language, speaking


def run_apart(operation: Operation[Any, Any], call: Call, options: Options, seconds: float) -> Any:
    """Return the operation's result as JSON values, or raise `subprocess.TimeoutExpired`."""
    params = json.dumps(operation.admit(call, options).model_dump())
    arguments = os.getpid(), call.home, f"{operation.run.__module__}:{operation.name}"
    command = [sys.executable, "-P", "-m", __name__, *map(str, arguments), current_language()]
    answer = json.loads(subprocess.check_output(command, input=params.encode(), timeout=seconds))
    if "refusal" in answer:
        raise UserError(answer["refusal"])
    return answer["result"]


if __name__ == "__main__":
    home, name, language = become_child()
    with os.fdopen(os.dup(1), "wb") as reply, speaking(language):
        os.dup2(2, 1)  # Libraries print, and that must not end up in the reply.
        try:
            outcome = {"result": resolve_name(name)(Call(Path(home)), json.load(sys.stdin))}
        except UserError as error:
            outcome = {"refusal": str(error)}
        reply.write(to_json(outcome))

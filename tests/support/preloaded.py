"""What a `ForkedServer` finds loaded: all that a real one loads as its pages are first opened."""

import gc
from importlib import import_module

from annotator.api.app import create_api
from annotator.cli.main import load_commands
from annotator.operations.jobs import job_kinds
from annotator.web.navigation import PAGES
from corpus.language import catalogue

for name in ("annotator.server.run", "pandas", "pyarrow", "sklearn.linear_model"):
    import_module(name)
for page in PAGES:
    import_module(f"annotator.web.views.{page}")
create_api(None)
load_commands()
job_kinds()
catalogue("vi")
gc.freeze()

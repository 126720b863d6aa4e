"""What a forked process finds loaded: all that the pages and the jobs would load as they need it."""

import gc
from importlib import import_module

from annotator.api.app import create_api
from annotator.cli.main import load_commands
from annotator.operations.jobs import job_kinds
from annotator.web.navigation import PAGES
from corpus.language import catalogue

_MODULES = (
    "annotator.server.run",
    "crawler.mining.run",
    "matplotlib.figure",
    "model.scorers.classic",
    "model.scorers.siamese",
    "model.search.run",
    "pandas",
    "pyarrow.parquet",
    "sklearn.kernel_approximation",
    "skops.io",
    "statsmodels.stats.contingency_tables",
    "transformers.models.auto.modeling_auto",
    "transformers.models.bert.modeling_bert",
    "underthesea",
)
for name in _MODULES:
    import_module(name)
for page in PAGES:
    import_module(f"annotator.web.views.{page}")
create_api(None)
load_commands()
job_kinds()
catalogue("vi")
gc.freeze()

"""Reading how the search for hard pairs is set up, and whether it has run."""

from annotator.operations import rounds
from annotator.operations.lookups import Lookup
from model.llm.settings import LlmSettings
from model.search import readiness
from model.search.settings import SearchSettings

llm_settings = Lookup(LlmSettings.load, "administrator", reveals_labels=False)
search_readiness = Lookup(readiness.search_readiness, "administrator", reveals_labels=False)
search_settings = Lookup(SearchSettings.load, "administrator", reveals_labels=False)
search_warning = Lookup(rounds.search_warning, "administrator", reveals_labels=False)

"""Reading the stored models, their evaluations, and what they have chosen."""

from annotator.operations.lookups import Lookup
from model import datasets
from model.active_settings import ActiveSettings
from model.evaluation import archive
from model.selection import yields
from model.training import rollback, store

active_settings = Lookup(ActiveSettings.load, "administrator", reveals_labels=False)

active_model = Lookup(store.active_model, "administrator", reveals_labels=True)
corpus_mix = Lookup(yields.corpus_mix, "administrator", reveals_labels=True)
count_labels = Lookup(datasets.count_labels, "administrator", reveals_labels=True)
list_evaluations = Lookup(archive.list_evaluations, "administrator", reveals_labels=True)
list_models = Lookup(store.list_models, "administrator", reveals_labels=True)
pre_scorers = Lookup(rollback.pre_scorers, "administrator", reveals_labels=True)
read_evaluation = Lookup(archive.read_evaluation, "administrator", reveals_labels=True)
strategy_yields = Lookup(yields.strategy_yields, "administrator", reveals_labels=True)

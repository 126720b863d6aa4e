"""What each person may read of their own account and work."""

from annotator.operations.lookups import about_caller
from corpus.accounts import people, tokens
from corpus.agreement import coarse
from corpus.labelling import guideline_drafts, guidelines, practice, progress, tasks
from corpus.writing import tasks as writing

api_tokens = about_caller(tokens.api_tokens)
coarse_kappa = about_caller(coarse.coarse_kappa)
has_writing = about_caller(writing.has_writing)
lasting_identity = about_caller(people.lasting_identity)
own_history = about_caller(tasks.own_history)
own_progress = about_caller(progress.own_progress)
own_sources = about_caller(tasks.own_sources)
practises_on_shipped_set = about_caller(practice.practises_on_shipped_set)
stored_draft = about_caller(guideline_drafts.stored_draft)
version_last_followed = about_caller(guidelines.version_last_followed)

"""Reading the people, the guideline, the rounds and their labels."""

from annotator.operations import following
from annotator.operations.lookups import Lookup
from corpus.accounts import invitations, people
from corpus.adjudication import piles
from corpus.agreement.report import AgreementReport
from corpus.forecast.target import Target
from corpus.labelling import blindness, guidelines, members, rounds
from corpus.pairs import corpora
from corpus.reports import tally as tallies

current_guideline = Lookup(guidelines.current_guideline, "annotator", reveals_labels=False)
list_guidelines = Lookup(guidelines.list_guidelines, "annotator", reveals_labels=False)
offers_new_guideline = Lookup(guidelines.offers_new_guideline, "annotator", reveals_labels=False)

base_sizes = Lookup(corpora.base_sizes, "adjudicator", reveals_labels=False)
list_rounds = Lookup(rounds.list_rounds, "adjudicator", reveals_labels=False)

agreement_report = Lookup(AgreementReport, "adjudicator", reveals_labels=True)
pairs_nobody_may_settle = Lookup(piles.pairs_nobody_may_settle, "adjudicator", reveals_labels=True)
count_waiting = Lookup(piles.count_waiting, "adjudicator", reveals_labels=True)
tally = Lookup(tallies.tally, "adjudicator", reveals_labels=True)

labels_by_member = Lookup(members.labels_by_member, "administrator", reveals_labels=False)
link_is_valid = Lookup(invitations.is_valid, "administrator", reveals_labels=False)
list_full_views = Lookup(blindness.list_full_views, "administrator", reveals_labels=False)
list_people = Lookup(people.list_people, "administrator", reveals_labels=False)
round_warnings = Lookup(following.round_warnings, "administrator", reveals_labels=False)
sighting_warnings = Lookup(following.sighting_warnings, "administrator", reveals_labels=False)
stored_target = Lookup(Target.load, "administrator", reveals_labels=False)

"""Reading the outlets, the articles and their topics."""

from annotator.operations.lookups import Lookup
from corpus.workspace import drops
from crawler.articles import overview
from crawler.outlets import settings

articles_of = Lookup(overview.articles_of, "administrator", reveals_labels=False)
count_pairs = Lookup(overview.count_pairs, "administrator", reveals_labels=False)
crawl_settings = Lookup(settings.CrawlSettings.load, "administrator", reveals_labels=False)
drop_totals = Lookup(drops.drop_totals, "administrator", reveals_labels=False)
find_articles = Lookup(overview.find_articles, "administrator", reveals_labels=False)
known_outlets = Lookup(settings.known_outlets, "administrator", reveals_labels=False)
list_topics = Lookup(overview.list_topics, "administrator", reveals_labels=False)
outlet_counts = Lookup(overview.outlet_counts, "administrator", reveals_labels=False)
overlap_histogram = Lookup(overview.overlap_histogram, "administrator", reveals_labels=False)
stage_counts = Lookup(overview.stage_counts, "administrator", reveals_labels=False)

"""Which articles a crawl or an import of pages keeps."""

from dataclasses import dataclass
from datetime import date

from corpus.errors import UserError
from corpus.language import _
from crawler import reasons
from crawler.articles.article import Article
from vietnamese.spelling import syllables, without_diacritics
from vietnamese.timestamps import local_time


@dataclass(frozen=True)
class Filters:
    """A range of days in Vietnam's time, ends included, and keywords of which one must occur."""

    since: date | None = None
    until: date | None = None
    keywords: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.since and self.until and self.since > self.until:
            raise UserError(_("The first day is after the last day. Swap them."))
        for keyword in self.keywords:
            if not syllables(keyword):
                raise UserError(_("The keyword “{text}” has no letters or digits.", text=keyword))

    @property
    def signature(self) -> str:
        """A text that tells whether a page was dropped under other filters than these."""
        return f"{self.since} {self.until} {sorted(self.keywords)}"

    def rules_out(self, *, published: float | None, changed: float | None = None) -> bool:
        """Say whether the dates in a feed or sitemap already show that a page is not wanted."""
        if published is not None:
            day = local_time(published).date()
            return not (self.since or date.min) <= day <= (self.until or date.max)
        return changed is not None and local_time(changed).date() < (self.since or date.min)

    def rejection(self, article: Article) -> str | None:
        if article.published is None and (self.since or self.until):
            return reasons.UNDATED
        if self.rules_out(published=article.published):
            return reasons.OUTSIDE_DATES
        if self.keywords and not self._mentioned_in(article):
            return reasons.NO_KEYWORD
        return None

    def _mentioned_in(self, article: Article) -> bool:
        text = _spaced(" ".join((article.title, *article.paragraphs)))
        bare_text = without_diacritics(text)
        # "bão" must not find "báo", but "bao" typed without marks finds both.
        return any(
            keyword in (bare_text if keyword.isascii() else text)
            for keyword in map(_spaced, self.keywords)
        )


def _spaced(text: str) -> str:
    return f" {' '.join(syllables(text))} "

"""Uploading articles, with a look at what each column will be read as."""

import streamlit as st

from annotator.operations import news
from annotator.web.text.literal import literal
from annotator.web.visit import Visit
from annotator.web.widgets.job_panel import start
from annotator.web.widgets.uploads import keep_uploads
from corpus.errors import UserError
from corpus.formats.options import TITLES
from corpus.language import _, notation
from crawler.articles.columns import FIELDS, Field
from crawler.articles.records import ARTICLE_SUFFIXES


def upload_articles(visit: Visit) -> None:
    st.caption(
        _(
            "JSON Lines or a table with `text`, and optionally `url`, `title`, `summary` and "
            "`published`; text files; saved pages; WARC archives."
        )
    )
    uploads = st.file_uploader(_("Files"), accept_multiple_files=True)
    paths = [keep_uploads(visit, [upload]) for upload in uploads]
    tables = [path for path in paths if path.suffix.lower() in ARTICLE_SUFFIXES]
    pages = [path for path in paths if path not in tables]
    reading = {"paths": tables, **_ask_reading_options()} if tables else {}
    columns = _ask_columns(visit, reading) if tables else {}
    filters = ask_filters("pages") if pages else {}
    if st.button(_("Import and mine"), type="primary", disabled=not paths or columns is None):
        if tables:
            start(visit, "import_articles", reading | {"columns": columns})
        if pages:
            start(visit, "import_pages", {"paths": pages, **filters})


def ask_filters(key: str) -> dict[str, object]:
    """Return the days and words by which a crawl or an import of pages keeps articles."""
    with st.container(horizontal=True):
        since = st.date_input(_("First day"), None, format=notation().day, key=f"{key}-since")
        until = st.date_input(_("Last day"), None, format=notation().day, key=f"{key}-until")
    title = _("Only articles with one of these words, separated by commas")
    words = map(str.strip, st.text_input(title, key=f"{key}-words").split(","))
    return {"since": since, "until": until, "keywords": list(filter(None, words))}


def _ask_reading_options() -> dict[str, object]:
    with st.expander(_("More options: sheet and encoding")):
        left, right = st.columns(2)
        return {
            "sheet": left.text_input(_(TITLES["sheet"])) or None,
            "encoding": right.text_input(_(TITLES["encoding"]), placeholder="cp1258") or None,
        }


def _ask_columns(visit: Visit, reading: dict[str, object]) -> dict[Field, str] | None:
    """Return the fields that the lead reads from other columns, or None while there is no text."""
    key = f"articles-columns-{hash(str(reading))}"
    if key not in st.session_state:
        try:
            st.session_state[key] = news.article_columns(visit.call, reading)
        except UserError as error:
            st.error(literal(error))
            return None
    uses: dict[str, Field | None] = st.session_state[key]
    changed: dict[Field, str] = {}
    read: dict[Field, list[str]] = {}
    names = {"": _("(none)")} | {column: column for column in uses}
    places = st.columns(3) * 2
    for place, (field, title) in zip(places, FIELDS.items(), strict=True):
        found = [column for column, use in uses.items() if use == field]
        column = place.selectbox(
            _(title),
            list(names),
            index=list(uses).index(found[0]) + 1 if found else 0,
            format_func=names.__getitem__,
            key=f"{key}-{field}",
        )
        read[field] = found
        if column != (found[0] if found else ""):
            changed[field], read[field] = column, [column] if column else []
    if unread := [column for column in uses if not any(column in some for some in read.values())]:
        st.caption(literal(_("Columns that will not be read: {names}", names=", ".join(unread))))
    if not read["text"]:
        st.warning(_("Choose the column that holds the articles' text."))
        return None
    return changed

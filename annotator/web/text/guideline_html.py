"""A guideline's Markdown as HTML that is safe to put in a page."""

from markdown_it import MarkdownIt

# No images (they would call other hosts) and no raw HTML. Unlike Streamlit's own Markdown, this
# leaves "$5" and ":x:" in an example sentence alone.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


def guideline_html(markdown: str) -> str:
    return str(_MARKDOWN.render(markdown))

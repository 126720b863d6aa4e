"""From a page's HTML to an article, or to the reason why it is none."""

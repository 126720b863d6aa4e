"""Rows whose cells hold lists, such as a sentence beside all its paraphrases."""

from corpus.formats.grid import Cells, ListCell
from corpus.formats.mapping.columns import Columns
from corpus.formats.printed import parse_printed


def one_for_each_item(columns: Columns, cells: Cells) -> list[Cells]:
    """Return a row for each item in a list of paraphrases or of answers, or else the row itself."""
    places = [place for place in columns.sentences or () if place < len(cells)]
    lists = {place: items for place in places if (items := _sentences_in(cells[place]))}
    place = columns.roles.get("annotator", len(cells))
    if not lists and place < len(cells) and isinstance(people := cells[place], ListCell):
        lists = {place: people.items} if people.items else {}
    # The fields of a list of objects are columns with one prefix, and run in parallel.
    prefixes = {columns.names[place].rpartition(".")[0] or place for place in lists}
    if len(lists) == 2 and len(set(map(len, lists.values()))) == 1:
        # A whole table in one row, with a list for each column.
        size = len(lists[places[0]])
        listed = ((i, cell.items) for i, cell in enumerate(cells) if isinstance(cell, ListCell))
        lists |= {place: items for place, items in listed if len(items) == size}
    elif len(prefixes) != 1:
        return [cells]
    for place, (name, cell) in enumerate(zip(columns.names, cells, strict=False)):
        if isinstance(cell, ListCell) and name.rpartition(".")[0] in prefixes:
            lists[place] = cell.items
    return [
        [lists[place][item] if place in lists else cell for place, cell in enumerate(cells)]
        for item in range(min(map(len, lists.values())))
    ]


def _sentences_in(cell: str) -> Cells:
    """Return the items of a list, also as pandas prints one, unless they are single words."""
    items = cell.items if isinstance(cell, ListCell) else parse_printed(cell[:100_000].strip())
    if isinstance(items, list) and all(isinstance(item, str) for item in items):
        return items if any(len(item.split()) > 2 for item in items) else []
    return []

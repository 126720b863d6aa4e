"""The layout of the Microsoft Research Paraphrase Corpus: five columns, never quoted."""

from pathlib import Path

from corpus.formats.grid import Table

HEADER = "Quality\t#1 ID\t#2 ID\t#1 String\t#2 String"


def write(path: Path, table: Table) -> None:
    names = list(table.columns)
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(HEADER + "\n")
        for values in table.rows:
            row = dict(zip(names, values, strict=True))
            label = "" if row.get("label") is None else row["label"]
            # The layout numbers sentences; twice the pair's id, and the next, keeps them distinct.
            first = 2 * int(row["id"] or 0)
            file.write(f"{label}\t{first}\t{first + 1}\t{row['sentence1']}\t{row['sentence2']}\n")

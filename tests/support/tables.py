import json

import pandas as pd


def read_tsv(path):
    return pd.read_csv(
        path, sep="\t", keep_default_na=False, dtype={"sentence1": str, "sentence2": str}
    )


def sentences_in(table):
    return {*table.sentence1, *table.sentence2}


def write_tsv(path, rows, columns=("sentence1", "sentence2", "label")):
    rows = list(rows)
    pd.DataFrame(rows, columns=columns[: len(rows[0])]).to_csv(path, sep="\t", index=False)
    return path


def read_jsonl(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path

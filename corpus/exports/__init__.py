"""Exports: `selection` says which pairs, `tables` reads them, `writing` makes files of them."""

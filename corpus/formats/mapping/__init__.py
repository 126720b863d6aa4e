"""From a table to pairs: what each column is used as, and what each row then says."""

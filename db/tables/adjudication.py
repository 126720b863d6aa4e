"""Which adjudicator was given which pair."""

from sqlalchemy import Column, Index, Integer, Table, Text

from db.tables.base import metadata, moment, refers

case_leases = Table(
    "case_leases",
    metadata,
    refers("pair_id", "pairs", primary_key=True),
    refers("person_id", "people", primary_key=True),
    # No other adjudicator is given the pair until then.
    moment("expires_at"),
    # The decision that stood when this person last saw the pair. The row outlives the lease for it.
    Column("decision_seen", Text, nullable=False),
    # Likewise the pair's latest correction, or 0.
    Column("correction_seen", Integer, nullable=False, server_default="0"),
    Index("ix_case_leases_expiry", "expires_at"),
    sqlite_with_rowid=False,
)

"""The tables and figures of both papers, for any corpus."""

"""How far annotators agree: the statistics, and the labels that go into them."""

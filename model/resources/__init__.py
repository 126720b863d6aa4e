"""Downloads that the models need: WordNet, the treebank and vnPara."""

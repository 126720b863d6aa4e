"""The search for hard pairs: words rank all candidates, vectors the best, and a model reads those.

It never learns from the workspace's labels, so its finds may go into the test split.
"""

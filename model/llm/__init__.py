"""The lab's own language model, behind any OpenAI-compatible server, as a reader and a writer."""

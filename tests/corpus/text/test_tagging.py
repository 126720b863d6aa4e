import os
import subprocess
import sys

import pytest

TAG = """
import sys
from corpus.text.tagging import tag_sentences
[tagged] = tag_sentences(["Giá cà phê tăng."])
print(len(tagged.words), "underthesea" in sys.modules, "torch" in sys.modules)
"""


@pytest.mark.slow
def test_tagging_does_not_load_torch(tmp_path):
    uncached = os.environ | {"SANH_CACHE": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", TAG], env=uncached, text=True)
    assert printed.split() == ["4", "True", "False"]

"""The default pretrained models. `python -m tests.model.real_models` fetches them in advance."""

from model.entailment.judging import DEFAULT_MODEL
from model.neural.downloads import download
from model.neural.encoding import DEFAULT_ENCODER, encoder_name


def download_real_models():
    for name in (DEFAULT_MODEL, encoder_name(DEFAULT_ENCODER)):
        download(name)


if __name__ == "__main__":
    download_real_models()

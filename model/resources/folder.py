"""The public data that some models need: where it comes from, its terms, and what is here."""

from dataclasses import dataclass
from pathlib import Path

from corpus.errors import UserError
from corpus.language import N_, _

_RAW = "https://raw.githubusercontent.com"
_TREEBANK = (
    f"{_RAW}/UniversalDependencies/UD_Vietnamese-VTB/e8fa54835582fb5d0c767f19f0992675726fa084"
)
_VNPARA = (
    f"{_RAW}/nlp-team-itus-hcmc/paraphrase-identification-vietnamese-document/"
    "fa175704a4c51144e168f670d86ad3cd49a241e5/vnPara"
)


@dataclass(frozen=True)
class Resource:
    """A download: the files that match `files`, from `urls` or from one of `places` in a folder.

    `sha256` covers those files and not their archive, which hosts repack.
    """

    title: str
    terms: str
    urls: tuple[str, ...]
    places: tuple[str, ...]
    files: str
    sha256: str
    # Whether its terms let a model's file carry it.
    may_be_passed_on: bool = False


RESOURCES = {
    "wordnet": Resource(
        N_("Princeton WordNet 3.0"),
        N_("WordNet licence: free to use and copy, with Princeton's notice kept."),
        (f"{_RAW}/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip",),
        ("wordnet/nltk_data/corpora/wordnet.zip", "wordnet/nltk_data/corpora/wordnet"),
        r"data\.(noun|verb)|LICENSE",
        "805fe6a338760b8a4a822ce1fdfd9db8cd4bf133f520cf880a6aad3d7d901fbc",
        may_be_passed_on=True,
    ),
    "wordnet-lemmas": Resource(
        N_("Vietnamese words for WordNet"),
        N_("CC BY-SA. Extracted from Wiktionary by Bond and Foster (ACL 2013)."),
        (f"{_RAW}/omwn/omw-data/v1.4/wns/wikt/wn-wikt-vie.tab",),
        ("wordnet/wn-wikt-vie.tab",),
        r"wn-wikt-vie\.tab",
        "b55eef02e99e3219d3b74e2dac3d4afe15ad36151fb7fe4657962c9dae0c0b7e",
        may_be_passed_on=True,
    ),
    "synonyms": Resource(
        N_("Vietnamese synonym sets"),
        N_("Copyright of viet.wordnet.vn and Wiktionary. Ask them before you pass it on."),
        (
            f"{_RAW}/zeloru/vietnamese-wordnet/6ef96b386955c96c885657a84505f164babc9c22/"
            "vi-wordnet.tar.xz",
        ),
        ("wordnet/vi-wordnet.tar.xz", "wordnet/vi-wordnet"),
        r"(adj|adv|conj|interj|prep|pron|(noun|verb)\.[a-z]+)\.csv",
        "ea0284e97e23e36701da28cee0aad844033d6a122ec6324d8a5a7f2f2e26c632",
    ),
    "treebank": Resource(
        N_("Vietnamese treebank (UD Vietnamese-VTB)"),
        N_("CC BY-SA 4.0, Universal Dependencies."),
        tuple(f"{_TREEBANK}/vi_vtb-ud-{part}.conllu" for part in ("train", "dev", "test")),
        ("treebank",),
        r"vi_vtb-ud-(train|dev|test)\.conllu",
        "6f86e776368b6f208fe8e7592a544d0a1df3871218f9155df6a7e51297c2bb4b",
    ),
    "vnpara": Resource(
        N_("vnPara corpus"),
        N_("No licence stated. Cite Bach, Oanh, Hai and Phuong (KSE 2015)."),
        tuple(f"{_VNPARA}/{name}.txt" for name in ("Sentences1", "Sentences2", "Labels")),
        ("vnpara", "vnPara"),
        r"(Sentences[12]|Labels)\.txt",
        "f44870d12221a3954f09d28e2c2b7a87c31cda521ae1c1e181123fbba1fe8897",
    ),
}


def resources_folder(home: Path) -> Path:
    return home / "resources"


def find(resources: Path | None, name: str) -> Path | None:
    """Return the resource's folder, which appears only once it is complete and checked."""
    return resources / name if resources and (resources / name).is_dir() else None


def require(resources: Path | None, *names: str) -> list[Path]:
    folders = {name: find(resources, name) for name in names}
    if missing := [_(RESOURCES[name].title) for name, found in folders.items() if not found]:
        raise UserError(
            _(
                "This model needs resources that the workspace lacks: {names}. Get them on the "
                "page Train and score (or run `sanh resources`, or `sanh resources --from "
                "FOLDER`).",
                names=", ".join(missing),
            )
        )
    return [found for found in folders.values() if found]

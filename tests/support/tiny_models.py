"""Tiny transformers with random weights, so that tests download nothing."""

import string
from pathlib import Path

LETTERS = (
    string.ascii_lowercase
    + string.digits
    + string.punctuation
    + "àáảãạăằắẳẵặâầấẩẫậđèéẻẽẹêềếểễệìíỉĩịòóỏõọôồốổỗộơờớởỡợùúủũụưừứửữựỳýỷỹỵ"
)
SIZE = {
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 32,
}


def build_tiny_encoder(folder: Path, *, labels=None) -> str:
    """A BERT that spells words out. With `labels`, a sequence classifier. Returns its name."""
    import torch
    from transformers import BertConfig, BertForSequenceClassification, BertModel, BertTokenizer

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *LETTERS, *(f"##{c}" for c in LETTERS)]
    tokenizer = BertTokenizer(
        vocab={piece: i for i, piece in enumerate(pieces)},
        strip_accents=False,
        model_max_length=512,
    )
    named = (
        {
            "id2label": dict(enumerate(labels)),
            "label2id": {label: i for i, label in enumerate(labels)},
        }
        if labels
        else {}
    )
    torch.manual_seed(0)
    model = (BertForSequenceClassification if labels else BertModel)(
        BertConfig(vocab_size=len(pieces), **SIZE, **named)
    )
    tokenizer.save_pretrained(folder)
    model.save_pretrained(folder)
    return str(folder)


def build_tiny_phobert(folder: Path, *, labels=None) -> str:
    """PhoBERT's architecture, files and 258 positions."""
    import torch
    from transformers import RobertaConfig, RobertaForSequenceClassification, RobertaModel

    pieces = [*LETTERS, *(f"{c}@@" for c in LETTERS)]
    config = RobertaConfig(
        vocab_size=len(pieces) + 5,
        max_position_embeddings=258,
        type_vocab_size=1,
        tokenizer_class="PhobertTokenizer",
        **({"id2label": dict(enumerate(labels))} if labels else {}),
        **SIZE,
    )
    torch.manual_seed(0)
    (RobertaForSequenceClassification if labels else RobertaModel)(config).save_pretrained(folder)
    (folder / "vocab.txt").write_text("".join(f"{piece} 1\n" for piece in pieces), encoding="utf-8")
    (folder / "bpe.codes").write_text("x z 1\n", encoding="utf-8")
    return str(folder)


def build_tiny_chat_model(folder: Path, answer: str) -> str:
    """A Llama with three tokens. Whatever it is asked, it says `answer` and stops."""
    import torch
    from tokenizers import Tokenizer, models
    from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

    words = Tokenizer(models.WordLevel({"?": 0, answer: 1, "</s>": 2}, unk_token="?"))
    template = "{% for message in messages %}{{ message.content }}{% endfor %}"
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=words, eos_token="</s>", chat_template=template
    )
    model = LlamaForCausalLM(LlamaConfig(vocab_size=3, eos_token_id=2, **SIZE))
    with torch.no_grad():
        model.model.embed_tokens.weight.copy_(100 * torch.eye(3, SIZE["hidden_size"]))
        model.lm_head.weight.copy_(100 * torch.eye(3, SIZE["hidden_size"]).roll(1, 0))
    tokenizer.save_pretrained(folder)
    model.save_pretrained(folder)
    return str(folder)

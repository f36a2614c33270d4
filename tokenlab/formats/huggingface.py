"""Reading a Hugging Face tokenizer.json. See docs/real-tokenizers.md."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any, Self

from tokenlab.base import Tokenizer
from tokenlab.bpe import BPETokenizer
from tokenlab.errors import TokenlabError
from tokenlab.formats import components
from tokenlab.formats.components import ALPHABET, Json, unspell_bytes
from tokenlab.formats.dialects import Unsupported
from tokenlab.support.added import AddedToken, AddedTokens
from tokenlab.support.origin import Origin
from tokenlab.unigram import UnigramTokenizer
from tokenlab.wordpiece import WordPieceTokenizer


class TokenizerJson(Origin):
    """The stages that a file puts around its model."""

    def steps(self, stage: str) -> list[Json]:
        return components.flatten(self.document.get(stage))

    def normalize(self, text: str) -> str:
        for step in self._stages[0]:
            text = step(text)
        return text

    def split(self, text: str) -> list[str]:
        chunks = [text] if text else []
        for step in self._stages[1]:
            chunks = list(chain.from_iterable(map(step, chunks)))
        return chunks

    def restore_spaces(self, data: bytes) -> bytes:
        for step in self.steps("pre_tokenizer"):
            if step["type"] == "Metaspace":
                data = data.replace(step["replacement"].encode(), b" ")
                if components.prepend_scheme(step) != "never":
                    data = data.removeprefix(b" ")
        return data

    def truncate(self, merges: int) -> Self:
        smaller, model = super().truncate(merges), self.document["model"]
        vocab = {entry: id for entry, id in model["vocab"].items() if id in smaller.vocab}
        vocab |= {token.content: token.id for token in self.added}  # or they would be renumbered
        model = {**model, "vocab": vocab, "merges": model["merges"][:merges]}
        return replace(smaller, document={**self.document, "model": model})

    @cached_property
    def _stages(self) -> tuple[list[components.Normalizer], list[components.Splitter]]:
        return components.build_stages(self.steps("normalizer"), self.steps("pre_tokenizer"))

    def __getstate__(self) -> dict[str, Any]:
        """Functions cannot be pickled, and the stages are built again when they are needed."""
        return {name: value for name, value in vars(self).items() if name != "_stages"}


def from_document(document: Json, name: str = "") -> Tokenizer:
    """The tokenizer that a parsed tokenizer.json describes."""
    try:
        tokenizer = _reader(document["model"])(document, name)
        tokenizer.origin.split("a")  # builds every stage, so that a fault shows now
        tokenizer.decode(tokenizer.encode("a b"))
    except Unsupported as part:
        raise Unsupported(
            f"It uses {part}, which tokenlab does not support. Use the tokenizers library "
            "for it, or see docs/real-tokenizers.md for what is supported."
        ) from None
    except KeyError as key:
        raise TokenlabError(f"One of its parts lacks the field {key}.") from None
    except (AttributeError, IndexError, TypeError, ValueError, RecursionError) as error:
        raise TokenlabError(f"A part is missing or malformed ({error!r:.100}).") from None
    return tokenizer


def _reader(model: Json) -> Callable[[Json, str], Tokenizer]:
    """Older files do not name their model, but each kind has a field that gives it away."""
    readers = {"BPE": _bpe, "WordPiece": _wordpiece, "Unigram": _unigram}
    telltales = {"merges": "BPE", "max_input_chars_per_word": "WordPiece", "unk_id": "Unigram"}
    guess = next((kind for key, kind in telltales.items() if key in model), "WordLevel")
    if (kind := str(model.get("type", guess))) not in readers:
        raise Unsupported(f"the model {kind}")
    return readers[kind]


def _bpe(document: Json, name: str) -> Tokenizer:
    model = _model(document, "merges", "unk_token", "fuse_unk", "ignore_merges")
    steps, vocab = components.flatten(document.get("pre_tokenizer")), model["vocab"]
    pairs = [merge.split(" ") if isinstance(merge, str) else merge for merge in model["merges"]]
    for pair in pairs:
        if len(pair) != 2 or not vocab.keys() >= {*pair, "".join(pair)}:
            raise TokenlabError(f"The merge {pair!r:.60} is not two entries that make a third.")
    origin = _origin(document, "bpe", vocab)
    ids = {unspell_bytes(entry): id for entry, id in vocab.items() if ALPHABET.issuperset(entry)}
    merged_ids = tuple(vocab[left + right] for left, right in pairs)
    whole, added = bool(model.get("ignore_merges")), {token.id for token in origin.added}
    first, *others = steps
    as_gpt2 = not others and first.get("use_regex", True) and not first["add_prefix_space"]
    origin = replace(
        origin,
        ids=ids,
        vocab=origin.vocab | {id: piece for piece, id in ids.items()},
        splits=not as_gpt2,
        byte_ids=tuple(ids.get(bytes([value])) for value in range(256)),
        merged_ids=merged_ids,
        looks_up_whole=whole,
        skips_merges=whole or not added.isdisjoint(merged_ids),
    )
    if model.get("unk_token") is not None and None in origin.byte_ids:
        raise Unsupported("the option unk_token for bytes that the vocabulary lacks")
    merges = tuple((vocab[left], vocab[right]) for left, right in pairs)
    return BPETokenizer(merges, "gpt2" if as_gpt2 else None, **_shared(origin, name))


def _wordpiece(document: Json, name: str) -> Tokenizer:
    options = ["unk_token", "continuing_subword_prefix", "max_input_chars_per_word"]
    model = _model(document, *options)
    origin = _origin(document, "wordpiece", model["vocab"])
    entries = tuple(sorted(model["vocab"], key=model["vocab"].get))
    return WordPieceTokenizer(entries, *map(model.__getitem__, options), **_shared(origin, name))


def _unigram(document: Json, name: str) -> Tokenizer:
    """The special tokens are among the entries, and ordinary text must not match them."""
    model = _model(document, "unk_id")
    if model.get("unk_id") is None:
        raise Unsupported("Unigram without an unk_id")
    entries = tuple(entry for entry, _ in model["vocab"])
    origin = _origin(document, "unigram", {entry: id for id, entry in enumerate(entries)})
    special = origin.added.special_ids
    scores = tuple(None if entry in special else score for entry, score in model["vocab"])
    set_apart = {entry: float(score) for entry, score in model["vocab"] if entry in special}
    shared = _shared(replace(origin, special_scores=set_apart), name)
    return UnigramTokenizer(entries, scores, entries[model["unk_id"]], None, **shared)


def _model(document: Json, *options: str) -> Json:
    """The file's model, if it turns on no options but these."""
    model: Json = document["model"]
    for option, value in model.items():
        if value and option not in ("type", "vocab", *options):
            raise Unsupported(f"the model's option {option}")
    steps = components.flatten(document.get("pre_tokenizer"))
    is_bpe = "merges" in options
    if is_bpe != any(step["type"] == "ByteLevel" for step in steps):
        raise Unsupported(
            "BPE without the ByteLevel pre-tokenizer" if is_bpe else "ByteLevel without BPE"
        )
    return model


def _origin(document: Json, model: str, vocab: Mapping[str, int]) -> TokenizerJson:
    added = _added_tokens(document, vocab)
    ids = [*vocab.values(), *(token.id for token in added if token.content not in vocab)]
    if len(set(ids)) < len(ids) or not all(type(id) is int and id >= 0 for id in ids):
        raise TokenlabError("Each entry needs an ID of its own, a whole number.")
    own = {entry.encode(): vocab[entry] for entry in sorted(vocab, key=vocab.__getitem__)}
    pieces = {id: piece for piece, id in own.items()} | added.vocab
    return TokenizerJson(
        kind=f"huggingface-{model}",
        document=document,
        ids=own,
        vocab=pieces,
        added=added,
        splits=True,
    )


def _added_tokens(document: Json, vocab: Mapping[str, int]) -> AddedTokens:
    """Like Hugging Face, take each ID from the vocabulary or count on, whatever the file says."""
    tokens: dict[str, AddedToken] = {}
    new = len(vocab)
    for token in (AddedToken(**fields) for fields in document.get("added_tokens") or []):
        if token.content in tokens:
            tokens[token.content] = token._replace(id=tokens[token.content].id)
        elif token.content:
            tokens[token.content] = token._replace(id=vocab.get(token.content, new))
            new += token.content not in vocab
    return AddedTokens(tokens.values())


def _shared(origin: Origin, name: str) -> dict[str, Any]:
    return {"special_tokens": tuple(origin.added.special_ids), "name": name, "origin": origin}

"""Reading a Hugging Face tokenizer.json. See docs/real-tokenizers.md."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, Self

from tokenlab.base import Tokenizer
from tokenlab.bpe import BPETokenizer
from tokenlab.errors import TokenlabError
from tokenlab.formats import components
from tokenlab.formats.components import ALPHABET, Json, unspell_bytes
from tokenlab.formats.fallback import BYTE_ENTRIES, MARK, ByteFallback, byte_ids_of, piece_of
from tokenlab.formats.faults import Unsupported, faults_named
from tokenlab.support.added import AddedToken, AddedTokens
from tokenlab.support.origin import Origin
from tokenlab.unigram import UnigramTokenizer
from tokenlab.wordpiece import WordPieceTokenizer

USUAL_DECODERS = [
    {"type": "Replace", "pattern": {"String": MARK}, "content": " "},
    {"type": "ByteFallback"},
    {"type": "Fuse"},
]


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

    def join(self, pieces: Iterable[bytes]) -> bytes:
        for step in self.steps("decoder")[:1]:
            if step["type"] == "Metaspace":
                return _as_metaspace_decodes(pieces, step, step["replacement"].encode())
        data = b"".join(pieces)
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
        model = {**model, "vocab": vocab, "merges": _pairs(model)[:merges]}
        return replace(smaller, document={**self.document, "model": model})

    @cached_property
    def _stages(self) -> tuple[list[components.Normalizer], list[components.Splitter]]:
        return components.build_stages(self.steps("normalizer"), self.steps("pre_tokenizer"))

    def __getstate__(self) -> dict[str, Any]:
        """Functions cannot be pickled, and the stages are built again when they are needed."""
        return {name: value for name, value in vars(self).items() if name != "_stages"}


class FallbackJson(ByteFallback, TokenizerJson):
    """A file of BPE over characters, whichever of its stages writes the ▁."""

    def split(self, text: str) -> list[str]:
        return [word for chunk in super().split(text) for word in self.words(chunk)]

    def join(self, pieces: Iterable[bytes]) -> bytes:
        metaspace, strips = self._decoding
        data = _as_metaspace_decodes(pieces, metaspace, b" ") if metaspace else b"".join(pieces)
        return data.removeprefix(b" ") if strips else data

    @cached_property
    def _decoding(self) -> tuple[Json | None, bool]:
        """The Metaspace that turns each ▁ into a space, if any, and whether one is stripped."""
        if not self.document.get("decoder"):
            return None, self.split(self.normalize("a"))[0].startswith(MARK)
        metaspace, strips, earlier = None, False, set[str]()
        strip = {"type": "Strip", "content": " ", "start": 1, "stop": 0}
        for step in self.steps("decoder"):
            is_metaspace = step["type"] == "Metaspace" and step["replacement"] == MARK
            if is_metaspace and earlier & {"Replace", "Metaspace"}:
                continue  # no ▁ is left for it
            if is_metaspace and "Fuse" not in earlier:
                metaspace = step
            elif step == strip and "Fuse" in earlier:
                strips = True
            elif step not in USUAL_DECODERS:
                raise Unsupported(f"the decoder {step['type']} with these settings")
            earlier.add(step["type"])
        return metaspace, strips


def _as_metaspace_decodes(pieces: Iterable[bytes], metaspace: Json, mark: bytes) -> bytes:
    """Where it would have added a mark, it drops every mark in the first token."""
    rest = iter(pieces)
    first = next(rest, b"")
    if components.prepend_scheme(metaspace) != "never":
        first = first.replace(mark, b"")
    return b"".join([first, *rest]).replace(mark, b" ")


@faults_named("tokenizers")
def from_document(document: Json, name: str = "", folder: Path | None = None) -> Tokenizer:
    """The tokenizer that a parsed tokenizer.json describes."""
    tokenizer = _reader(document["model"])(document, name)
    if folder:
        tokenizer = replace(tokenizer, origin=replace(tokenizer.origin, folder=folder))
    tokenizer.origin.split("a")  # builds every stage, so that a fault shows now
    tokenizer.decode(tokenizer.encode("a b"))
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
    steps = components.flatten(document.get("pre_tokenizer"))
    if not any(step["type"] == "ByteLevel" for step in steps):
        return _fallback_bpe(document, name)
    model = _model(document, "merges", "unk_token", "fuse_unk", "ignore_merges")
    vocab, pairs = model["vocab"], _pairs(model)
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


def _fallback_bpe(document: Json, name: str) -> Tokenizer:
    if not document["model"].get("byte_fallback"):
        raise Unsupported("BPE with neither the ByteLevel pre-tokenizer nor byte_fallback")
    model = _model(document, "merges", "unk_token", "fuse_unk", "byte_fallback")
    vocab, pairs = model["vocab"], _pairs(model)
    if any(not BYTE_ENTRIES.keys().isdisjoint([*pair, "".join(pair)]) for pair in pairs):
        raise Unsupported("merges of entries such as <0x0A>")
    origin = _origin(document, "bpe", vocab, FallbackJson)
    if any(step.get("replacement", MARK) != MARK for step in origin.steps("pre_tokenizer")):
        raise Unsupported(f"byte_fallback with another mark for a space than {MARK}")
    merged_ids = tuple(vocab[left + right] for left, right in pairs)
    origin = replace(
        origin,
        vocab={id: piece_of(entry.decode()) for id, entry in origin.vocab.items()},
        byte_ids=byte_ids_of(vocab),
        merged_ids=merged_ids,
        skips_merges=not origin.added.vocab.keys().isdisjoint(merged_ids),
    )
    merges = tuple((vocab[left], vocab[right]) for left, right in pairs)
    return BPETokenizer(merges, None, **_shared(origin, name))


def _pairs(model: Json) -> list[list[str]]:
    merges = [m for m in model["merges"] if not (isinstance(m, str) and m.startswith("#version"))]
    pairs = [merge.split(" ") if isinstance(merge, str) else merge for merge in merges]
    for pair in pairs:
        if len(pair) != 2 or not model["vocab"].keys() >= {*pair, "".join(pair)}:
            raise TokenlabError(f"The merge {pair!r:.60} is not two entries that make a third.")
    return pairs


def _wordpiece(document: Json, name: str) -> Tokenizer:
    options = ["unk_token", "continuing_subword_prefix", "max_input_chars_per_word"]
    model = _model(document, *options)
    origin = _origin(document, "wordpiece", model["vocab"])
    if model["unk_token"] not in model["vocab"]:
        raise Unsupported("an unk_token that is not an entry")
    entries = tuple(filter(None, sorted(model["vocab"], key=model["vocab"].get)))
    return WordPieceTokenizer(entries, *map(model.__getitem__, options), **_shared(origin, name))


def _unigram(document: Json, name: str) -> Tokenizer:
    """The special tokens are among the entries, and ordinary text must not match them."""
    model = _model(document, "unk_id")
    if model.get("unk_id") is None:
        raise Unsupported("Unigram without an unk_id")
    spellings, all_scores = zip(*model["vocab"], strict=True)
    # Nor can it match an empty entry, or one that is listed again later. Those get unused names.
    last = {entry: id for id, entry in enumerate(spellings) if entry != ""}
    idle = {id: f"\uffff{id}\uffff" for id, entry in enumerate(spellings) if last.get(entry) != id}
    entries = tuple(idle.get(id, entry) for id, entry in enumerate(spellings))
    origin = _origin(document, "unigram", {entry: id for id, entry in enumerate(entries)})
    apart = {*origin.added.special_ids, *idle.values()}
    scored = dict(zip(entries, all_scores, strict=True))
    scores = tuple(None if entry in apart else score for entry, score in scored.items())
    origin = replace(
        origin,
        vocab=origin.vocab | {id: spellings[id].encode() for id in idle},
        special_scores={entry: float(scored[entry]) for entry in apart & scored.keys()},
    )
    shared = _shared(origin, name)
    return UnigramTokenizer(entries, scores, entries[model["unk_id"]], None, **shared)


def _model(document: Json, *options: str) -> Json:
    """The file's model, if it turns on no options but these."""
    model: Json = document["model"]
    for option, value in model.items():
        if value and option not in ("type", "vocab", *options):
            raise Unsupported(f"the model's option {option}")
    steps = components.flatten(document.get("pre_tokenizer"))
    if "merges" not in options and any(step["type"] == "ByteLevel" for step in steps):
        raise Unsupported("ByteLevel without BPE")
    return model


def _origin(
    document: Json, model: str, vocab: Mapping[str, int], cls: type[TokenizerJson] = TokenizerJson
) -> TokenizerJson:
    added = _added_tokens(document, vocab)
    if not all(type(id) is int and id >= 0 for id in vocab.values()):
        raise TokenlabError("Each entry's ID must be a whole number.")
    own = {entry.encode(): vocab[entry] for entry in sorted(vocab, key=vocab.__getitem__)}
    pieces = {id: piece for piece, id in own.items()} | added.vocab
    return cls(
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
    for fields in document.get("added_tokens") or []:
        token = AddedToken(**{k: v for k, v in fields.items() if k in AddedToken.__annotations__})
        if token.content in tokens:
            tokens[token.content] = token._replace(id=tokens[token.content].id)
        elif token.content:
            tokens[token.content] = token._replace(id=vocab.get(token.content, new))
            new += token.content not in vocab
    return AddedTokens(tokens.values())


def _shared(origin: Origin, name: str) -> dict[str, Any]:
    return {"special_tokens": tuple(origin.added.special_ids), "name": name, "origin": origin}

"""Tokenizers that follow a Hugging Face tokenizer.json. See docs/real-tokenizers.md."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache, partial
from typing import Any, Self

from tokenlab.base import Tokenizer
from tokenlab.bpe import Pair, Word
from tokenlab.errors import TokenlabError, checked_text
from tokenlab.sources import components
from tokenlab.sources.added import AddedToken, Finder, read_added
from tokenlab.sources.components import Splitter, Unsupported, spell_bytes, unspell_bytes
from tokenlab.sources.loaded import Loaded, LoadedBPE, Ranks
from tokenlab.unigram import UnigramTokenizer
from tokenlab.wordpiece import WordPieceTokenizer

Json = Mapping[str, Any]


@dataclass(frozen=True, kw_only=True, repr=False)
class HuggingFaceTokenizer(Loaded):
    """The stages around the model. Every other field is read from the document."""

    document: Json = field(hash=False)  # the parsed tokenizer.json
    special_tokens: Sequence[str] = field(init=False)
    added_tokens: tuple[AddedToken, ...] = field(init=False)

    def __post_init__(self) -> None:
        try:
            self._read_model(self.document["model"])
            self._check_stages()
        except Unsupported as part:
            raise Unsupported(
                f"It uses {part}, which tokenlab does not support. Use the tokenizers library "
                "for it, or see docs/real-tokenizers.md for what is supported."
            ) from None
        except KeyError as key:
            raise TokenlabError(f"One of its parts lacks the field {key}.") from None
        except (AttributeError, IndexError, TypeError, ValueError, RecursionError) as error:
            raise TokenlabError(f"A part is missing or malformed ({error!r:.100}).") from None

    def normalize(self, text: str) -> str:
        for step in self._normalizers:
            text = step(text)
        return text

    def split(self, text: str, at_start: bool = True) -> list[str]:
        chunks = [text] if text else []
        for step in self._splitters[at_start]:
            chunks = [part for chunk in chunks for part in step(chunk)]
        return chunks

    def chunks(self, text: str, special: bool = False) -> Iterator[str | int]:
        """Yield the chunks that the model encodes and, between them, the IDs of added tokens."""
        raw, normalized = self._finders
        at_start = True
        for outer in raw.cut(checked_text(text), special):
            is_text = isinstance(outer, str)
            for part in normalized.cut(self.normalize(str(outer)), special) if is_text else [outer]:
                yield from self.split(part, at_start) if isinstance(part, str) else [part]
                at_start = False

    def encode(self, text: str, special: bool = False) -> list[int]:
        encode_chunk = cache(self._chunk_encoder(special))
        ids: list[int] = []
        for chunk in self.chunks(text, special):
            ids.extend(encode_chunk(chunk) if isinstance(chunk, str) else [chunk])
        return ids

    def join(self, pieces: Iterable[bytes]) -> bytes:
        data = super().join(pieces)
        for step in self.steps("pre_tokenizer"):
            if step["type"] == "Metaspace":
                data = data.replace(step["replacement"].encode(), b" ")
                if components.prepend_scheme(step) != "never":
                    data = data.removeprefix(b" ")
        return data

    def steps(self, stage: str) -> list[Json]:
        """The file's components for "normalizer" or "pre_tokenizer", in order."""
        return components.flatten(self.document.get(stage))

    @abstractmethod
    def _read_model(self, model: Json) -> None:
        """Fill in the fields that this kind of model has."""

    def _fill(self, vocab: Mapping[str, int], **fields: object) -> None:
        added = tuple(read_added(self.document.get("added_tokens") or [], vocab))
        ids = [*vocab.values(), *(token.id for token in added if token.content not in vocab)]
        if len(set(ids)) < len(ids) or not all(type(id) is int and id >= 0 for id in ids):
            raise TokenlabError("Each entry needs an ID of its own, a whole number.")
        special = tuple(token.content for token in added if token.special)
        vars(self).update(fields, added_tokens=added, special_tokens=special)  # the class is frozen
        Tokenizer.__post_init__(self)

    def _check_stages(self) -> None:
        steps = self.steps("pre_tokenizer")
        respellers = [step["type"] for step in steps if step["type"] in ("ByteLevel", "Metaspace")]
        if "ByteLevel" in respellers[:-1]:
            raise Unsupported(f"{respellers[-1]} after ByteLevel")
        if "ByteLevel" in respellers and not isinstance(self, HuggingFaceBPE):
            raise Unsupported("ByteLevel with a model other than BPE")
        # After any other step, only offsets could tell which chunk began the text.
        if "first" in map(components.prepend_scheme, steps[not self.steps("normalizer") :]):
            raise Unsupported("the prepend_scheme first after another component")
        self.decode(self.encode("a b"))  # builds every stage, so that a fault shows now

    def _chunk_encoder(self, special: bool) -> Callable[[str], Sequence[int]]:
        return self.encode_chunk

    @cached_property
    def _normalizers(self) -> list[components.Normalizer]:
        known = components.NORMALIZERS
        return [components.build(step, known, "normalizer") for step in self.steps("normalizer")]

    @cached_property
    def _splitters(self) -> dict[bool, list[Splitter]]:
        """The steps for the start of a text, and those for the rest."""
        build = partial(components.build, known=components.PRE_TOKENIZERS, stage="pre-tokenizer")
        first = self.steps("pre_tokenizer")
        never = {"prepend_scheme": "never"}
        rest = [{**s, **never} if s.get("prepend_scheme") == "first" else s for s in first]
        return {True: list(map(build, first)), False: list(map(build, rest))}

    @cached_property
    def _finders(self) -> tuple[Finder, Finder]:
        raw = {token.content: token for token in self.added_tokens if not token.normalized}
        rest = {self.normalize(t.content): t for t in self.added_tokens if t.normalized}
        return Finder(raw), Finder(rest)

    @cached_property
    def _special_ids(self) -> dict[str, int]:
        return {token.content: token.id for token in self.added_tokens if token.special}

    @cached_property
    def _vocab(self) -> dict[int, bytes]:
        added = {token.id: token.content.encode() for token in self.added_tokens}
        return dict(enumerate(self.pieces())) | added


@dataclass(frozen=True, repr=False)
class HuggingFaceBPE(HuggingFaceTokenizer, LoadedBPE):
    """A merge's rank is 256 plus its position in the list. A byte that has no ID is dropped."""

    kind = "huggingface-bpe"

    pattern: str | None = field(init=False)  # None unless the file splits just as GPT-2 does

    def split(self, text: str, at_start: bool = True) -> list[str]:
        # A step after ByteLevel can cut a character in two; surrogateescape carries the halves.
        spellings = super().split(text, at_start)
        return [unspell_bytes(chunk).decode(errors="surrogateescape") for chunk in spellings]

    def dropped_bytes(self, text: str) -> int:
        """How many of the text's bytes are lost because the vocabulary lacks them."""
        chunks = (chunk for chunk in self.chunks(text) if isinstance(chunk, str))
        return sum(self.byte_ids[value] is None for chunk in chunks for value in _bytes(chunk))

    def truncate(self, vocab_size: int) -> Self:
        """The tokenizer without its last merges. Every entry that is left keeps its ID."""
        wanted, model = self._merges_that_fit(vocab_size), self.document["model"]
        dropped = set(self.merged_ids[wanted:])
        vocab = {entry: id for entry, id in model["vocab"].items() if id not in dropped}
        vocab |= {token.content: token.id for token in self.added_tokens}
        smaller = {**model, "vocab": vocab, "merges": model["merges"][:wanted]}
        return replace(self, document={**self.document, "model": smaller})

    def _read_model(self, model: Json) -> None:
        _refuse_options(model, "vocab", "merges", "unk_token", "fuse_unk", "ignore_merges")
        steps = self.steps("pre_tokenizer")
        if not any(step["type"] == "ByteLevel" for step in steps):
            raise Unsupported("BPE without the ByteLevel pre-tokenizer")
        vocab = model["vocab"]
        pairs = [m.split(" ") if isinstance(m, str) else m for m in model["merges"]]
        for pair in pairs:
            if len(pair) != 2 or not vocab.keys() >= {*pair, "".join(pair)}:
                raise TokenlabError(f"The merge {pair!r:.60} is not two entries that make a third.")
        plain = len(steps) == 1 and steps[0].get("use_regex", True)
        self._fill(
            vocab,
            merges=tuple((vocab[left], vocab[right]) for left, right in pairs),
            merged_ids=tuple(vocab[left + right] for left, right in pairs),
            pattern="gpt2" if plain and not steps[0]["add_prefix_space"] else None,
        )
        if model.get("unk_token") is not None and None in self.byte_ids:
            raise Unsupported("the option unk_token for bytes that the vocabulary lacks")

    @cached_property
    def _ids(self) -> dict[bytes, int]:
        alphabet = set(spell_bytes(bytes(range(256))))
        vocab = self.document["model"]["vocab"]
        return {unspell_bytes(s): id for s, id in vocab.items() if alphabet.issuperset(s)}

    @cached_property
    def _vocab(self) -> dict[int, bytes]:
        as_written = {id: entry.encode() for entry, id in self.document["model"]["vocab"].items()}
        added = {token.id: token.content.encode() for token in self.added_tokens}
        return as_written | added | {id: piece for piece, id in self._ids.items()}

    @cached_property
    def _id_by_rank(self) -> dict[int, int]:
        ids = enumerate(self.byte_ids + self.merged_ids)
        return {rank: id for rank, id in ids if id is not None}

    @cached_property
    def _ranks(self) -> Ranks:
        id = self._id_by_rank.get
        by_ids: dict[tuple[int | None, int | None], int] = {
            pair: rank for rank, pair in enumerate(self.merges, start=256)
        }

        @lru_cache(maxsize=2**16)
        def get(pair: Pair, default: int | None = None) -> int | None:
            return by_ids.get((id(pair[0]), id(pair[1])), default)

        return Ranks(get)

    def _byte_ranks(self, chunk: str) -> Word:
        return tuple(value for value in _bytes(chunk) if value in self._id_by_rank)

    def _ids_of(self, ranks: Sequence[int]) -> Word:
        return tuple(self._id_by_rank[rank] for rank in ranks)

    def _whole(self, chunk: str) -> int | None:
        return self._ids.get(_bytes(chunk)) if self.document["model"].get("ignore_merges") else None

    def _skips_merges(self) -> bool:
        added = {token.id for token in self.added_tokens}
        return self.document["model"].get("ignore_merges") or not added.isdisjoint(self.merged_ids)


@dataclass(frozen=True, repr=False)
class HuggingFaceWordPiece(HuggingFaceTokenizer, WordPieceTokenizer):
    """BERT's kind."""

    kind = "huggingface-wordpiece"

    entries: tuple[str, ...] = field(init=False)
    unknown: str = field(init=False)
    prefix: str = field(init=False)
    word_limit: int = field(init=False)

    def _read_model(self, model: Json) -> None:
        options = ["unk_token", "continuing_subword_prefix", "max_input_chars_per_word"]
        _refuse_options(model, "vocab", *options)
        vocab, (unknown, prefix, limit) = model["vocab"], [model[name] for name in options]
        entries = sorted(vocab, key=vocab.get)
        self._fill(vocab, entries=entries, unknown=unknown, prefix=prefix, word_limit=limit)
        WordPieceTokenizer.__post_init__(self)

    @cached_property
    def _ids(self) -> dict[str, int]:
        return dict(self.document["model"]["vocab"])  # there can be gaps between them

    @cached_property
    def _vocab(self) -> dict[int, bytes]:
        added = {token.id: token.content.encode() for token in self.added_tokens}
        return {self._ids[entry]: entry.encode() for entry in self.entries} | added


@dataclass(frozen=True, repr=False)
class HuggingFaceUnigram(HuggingFaceTokenizer, UnigramTokenizer):
    """T5's kind. The special tokens are among the entries, and here they get no score."""

    kind = "huggingface-unigram"

    entries: tuple[str, ...] = field(init=False)
    scores: tuple[float | None, ...] = field(init=False)
    unknown: str = field(init=False)
    pattern: str | None = field(init=False)

    def _read_model(self, model: Json) -> None:
        _refuse_options(model, "vocab", "unk_id")
        if model.get("unk_id") is None:
            raise Unsupported("Unigram without an unk_id")
        entries = [entry for entry, _ in model["vocab"]]
        vocab = {entry: id for id, entry in enumerate(entries)}
        self._fill(vocab, entries=entries, unknown=entries[model["unk_id"]], pattern=None)
        scores = [None if entry in self._special_ids else s for entry, s in model["vocab"]]
        vars(self).update(scores=scores)
        UnigramTokenizer.__post_init__(self)

    def _chunk_encoder(self, special: bool) -> Callable[[str], Sequence[int]]:
        return self._with_every_score.encode_chunk if special else self.encode_chunk

    @cached_property
    def _with_every_score(self) -> UnigramTokenizer:
        """Hugging Face's model also finds a special token that normalizing has spelled out."""
        scores = tuple(score for _, score in self.document["model"]["vocab"])
        return UnigramTokenizer(self.entries, scores, self.unknown)


MODELS: dict[str, type[HuggingFaceTokenizer]] = {
    "BPE": HuggingFaceBPE,
    "WordPiece": HuggingFaceWordPiece,
    "Unigram": HuggingFaceUnigram,
}


def from_document(document: Json, name: str = "") -> HuggingFaceTokenizer:
    """The tokenizer that a parsed tokenizer.json describes. Older files do not name the model."""
    model = document["model"]
    telltales = {"merges": "BPE", "max_input_chars_per_word": "WordPiece", "unk_id": "Unigram"}
    guess = next((kind for key, kind in telltales.items() if key in model), "WordLevel")
    if (kind := str(model.get("type", guess))) not in MODELS:
        raise Unsupported(f"Its model is {kind}. Use a file with one of: {', '.join(MODELS)}.")
    return MODELS[kind](document=document, name=name)


def _refuse_options(model: Json, *known: str) -> None:
    for option, value in model.items():
        if value and option not in ("type", *known):
            raise Unsupported(f"the model's option {option}")


def _bytes(chunk: str) -> bytes:
    return chunk.encode(errors="surrogateescape")

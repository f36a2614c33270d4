"""Small tokenizer.json files, made here, with components in combinations that nobody published."""

import json
import random
from functools import partial

import pytest

from tokenlab import BPETokenizer, TokenlabError, length_curve, load, to_tiktoken
from tokenlab.formats.components import spell_bytes
from tokenlab.split import PATTERNS


def part(type, **options):
    return {"type": type, **options}


def byte_level(space=False, split=True):
    return part("ByteLevel", add_prefix_space=space, trim_offsets=True, use_regex=split)


def split(expression, behavior="Isolated", invert=False):
    return part("Split", pattern={"Regex": expression}, behavior=behavior, invert=invert)


def metaspace(scheme, split=True):
    return part("Metaspace", replacement="▁", prepend_scheme=scheme, split=split)


def added(content, **flags):
    off = dict.fromkeys(["special", "normalized", "lstrip", "rstrip", "single_word"], False)
    return {"id": 0, "content": content, **off, **flags}


def document(model, pre_tokenizers=(), normalizers=(), added_tokens=()):
    return {
        "added_tokens": list(added_tokens),
        "normalizer": part("Sequence", normalizers=list(normalizers)),
        "pre_tokenizer": part("Sequence", pretokenizers=list(pre_tokenizers)),
        "model": model,
    }


def bpe(merges, extra=(), **options):
    entries = [spell_bytes(bytes([value])) for value in range(256)]
    entries = dict.fromkeys([*entries, *(left + right for left, right in merges), *extra])
    vocab = {entry: id for id, entry in enumerate(entries)}
    return part("BPE", vocab=vocab, merges=merges, **options)


BEHAVIORS = ["Isolated", "Removed", "Contiguous", "MergedWithPrevious", "MergedWithNext"]
NORMALIZERS = [
    *map(part, ["NFC", "NFD", "NFKC", "NFKD", "Lowercase", "StripAccents"]),
    part("Strip", strip_left=True, strip_right=False),
    part("Strip", strip_left=True, strip_right=True),
    part("Prepend", prepend="▁"),
    part("Replace", pattern={"String": "."}, content="\\1"),
    part("Replace", pattern={"Regex": r"\s{2,}|^a|e$"}, content=" "),
    *(
        part("BertNormalizer", clean_text=a, handle_chinese_chars=b, strip_accents=c, lowercase=d)
        for a, b, c, d in [(True, False, True, False), (False, True, False, True)]
    ),
]
PRE_TOKENIZERS = [
    *map(part, ["BertPreTokenizer", "Whitespace", "WhitespaceSplit"]),
    *(part("Digits", individual_digits=each) for each in (True, False)),
    *(part("Punctuation", behavior=behavior) for behavior in BEHAVIORS),
    *(split(r"[a-z]|\s", behavior, invert) for behavior in BEHAVIORS for invert in (True, False)),
    *(split(pattern) for pattern in PATTERNS.values()),
    split(r" ?[^(\s|[.,!?…。])]+"),
    part("Split", pattern={"String": "|"}, behavior="Removed", invert=False),
    metaspace("always"),
    metaspace("always", split=False),
    metaspace("never"),
]
ADDED = [
    added("<mask>", special=True, lstrip=True),
    added("<s>", special=True, rstrip=True, normalized=True),
    added("<|", special=False),
    added("<|endoftext|>", special=True),
    added("Hello", normalized=True),
    added("the", single_word=True),
]


@pytest.fixture(scope="module")
def models(awkward):
    """One of each kind, with entries that cross every kind of boundary, under shuffled IDs."""
    rng = random.Random(1)
    trained = BPETokenizer.train(awkward, 1500, pattern=None)
    model = bpe([[spell_bytes(trained.vocab[id]) for id in pair] for pair in trained.merges])
    ids = rng.sample(range(len(model["vocab"])), len(model["vocab"]))
    model["vocab"] = dict(zip(model["vocab"], ids, strict=True))
    text = "".join(awkward[:300])
    text += text.replace(" ", "▁").lower()
    pieces = sorted({text[i : i + n] for n in (1, 2, 3) for i in range(len(text))} - {"Z"})
    entries = dict.fromkeys(["[UNK]", *pieces, *("@@" + piece for piece in pieces)])
    wordpiece = part(
        "WordPiece",
        vocab={entry: id for id, entry in enumerate(entries)},
        unk_token="[UNK]",
        continuing_subword_prefix="@@",
        max_input_chars_per_word=30,
    )
    scored = [[piece, -rng.randrange(1, 2**20) / 2**16] for piece in ["<unk>", *pieces]]
    return [model, wordpiece, part("Unigram", vocab=scored, unk_id=0)]


@pytest.fixture
def check(write_json, reference, assert_agrees, awkward):
    def check(document, texts=awkward[:300]):
        path = write_json(document)
        ours, theirs = load(path), reference(path)
        assert_agrees(partial(ours.encode, special=True), theirs, texts)
        assert_agrees(
            ours.encode, partial(theirs, special=False), [t for t in texts if "k>" not in t]
        )
        return ours

    return check


@pytest.mark.parametrize("step", NORMALIZERS, ids=json.dumps)
def test_each_normalizer(step, check, awkward):
    check(document(bpe([]), [byte_level()], [step]), awkward[:1000])


@pytest.mark.parametrize("step", PRE_TOKENIZERS, ids=lambda step: json.dumps(step)[:110])
def test_each_pre_tokenizer(step, models, check):
    check(document(models[1], [step]))


@pytest.mark.parametrize("seed", range(45))
def test_combinations(seed, models, check):
    rng, model = random.Random(seed), models[seed % 3]
    steps = rng.sample(PRE_TOKENIZERS, rng.randint(0, 2))
    if model["type"] == "BPE":
        model = model | {"ignore_merges": rng.random() < 0.5}
        earliest = len(steps) if any(step["type"] == "Metaspace" for step in steps) else 0
        steps.insert(
            rng.randint(earliest, len(steps)), byte_level(rng.random() < 0.5, rng.random() < 0.5)
        )
    check(document(model, steps, rng.sample(NORMALIZERS, rng.randint(0, 3)), rng.sample(ADDED, 4)))


def test_a_mark_before_the_first_word_only(models, check):
    check(document(models[2], [metaspace("first")], added_tokens=ADDED))


def test_a_merge_list_ranks_pairs_and_tiktoken_cannot(check):
    model = bpe([["b", "c"], ["a", "b"], ["ab", "c"]])
    tokenizer = check(document(model, [byte_level()]), ["abcd", "abc"])
    assert [token.piece for token in tokenizer.tokenize("abcd")] == [b"a", b"bc", b"d"]
    with pytest.raises(TokenlabError, match="ranks pieces by ID"):
        to_tiktoken(tokenizer)


@pytest.mark.parametrize(
    "model",
    [
        bpe([["a", "b"], ["b", "c"], ["ab", "c"], ["a", "bc"], ["abc", "d"]]),
        bpe([["ab", "a"], ["a", "b"]]),
        bpe([["a", "b"]], extra=["abcd"], ignore_merges=True),
    ],
    ids=["two merges make one entry", "a half is made later", "an entry has no merge"],
)
def test_merges_that_are_no_history(model, check):
    texts = ["abcd", "abab", "bcabcd"]
    tokenizer = check(document(model, [byte_level()]), texts)
    for text in texts:
        assert list(list(tokenizer.encode_steps(text))[-1]) == tokenizer.encode(text)
    for attempt in partial(tokenizer.truncate, 257), partial(length_curve, tokenizer, "ab"):
        with pytest.raises(TokenlabError, match="no smaller sizes"):
            attempt()


@pytest.mark.parametrize(
    ("file", "named"),
    [
        (document(bpe([]), [byte_level()], [part("Nmt")]), "normalizer 'Nmt'"),
        (document(bpe([]), [part("UnicodeScripts"), byte_level()]), "UnicodeScripts"),
        (document(bpe([]), [byte_level() | {"novelty": 1}]), "option novelty of ByteLevel"),
        (document(bpe([], byte_fallback=True), [byte_level()]), "byte_fallback"),
        (document(bpe([], dropout=0.1), [byte_level()]), "dropout"),
        (document(bpe([], end_of_word_suffix="</w>"), [byte_level()]), "end_of_word_suffix"),
        (document(bpe([]), [part("Whitespace")]), "BPE with neither the ByteLevel"),
        (document(bpe([]), [split(r"\h+"), byte_level()]), r"\\h in a regular expression"),
        (document(bpe([]), [split("(ab){1,2}+"), byte_level()]), r"\{1,2\}\+ in a regular"),
        (document(bpe([]), [split("a*"), byte_level()]), "matches empty text"),
        (document(bpe([]), [split("a", "Doubled"), byte_level()]), "behavior Doubled"),
        (document(bpe([]), [split("a"), metaspace("first"), byte_level()]), "prepend_scheme first"),
        (document(bpe([]), [byte_level(), metaspace("never")]), "Metaspace after ByteLevel"),
        (document(part("WordLevel", vocab={"a": 0}, unk_token="a")), "WordLevel"),
        (document(part("Unigram", vocab=[["a", -1.0]], unk_id=None)), "unk_id"),
        (document(bpe([]), [byte_level()], [{"strip_left": True}]), "component with no type"),
        (
            document(part("BPE", vocab={"a": 0}, merges=[], unk_token="a"), [byte_level()]),
            "unk_token",
        ),
    ],
)
def test_what_is_unsupported_is_refused_by_name(file, named, write_json):
    with pytest.raises(TokenlabError, match=f"Cannot load .*{named}"):
        load(write_json(file))


def wordpiece(vocab):
    options = {"unk_token": "?", "continuing_subword_prefix": "##", "max_input_chars_per_word": 9}
    return part("WordPiece", vocab=vocab, **options)


def unigram(*scored):
    return part("Unigram", vocab=[["?", 0.0], ["a", -1.0], ["b", -2.0], *scored], unk_id=0)


ODD_MODELS = {
    "a version line": bpe([["a", "b"]]) | {"merges": ["#version: 0.2", "a b"]},
    "an empty entry in WordPiece": wordpiece({"?": 0, "": 1, "a": 2, "##b": 3}),
    "two entries with one ID": wordpiece({"?": 0, "c": 2, "a": 2, "##b": 3}),
    "an added token on a used ID": wordpiece({"?": 0, "a": 3, "##b": 7}),
    "an empty entry in Unigram": unigram(["", -2.0], ["ab", -1.5]),
    "an entry listed again, worse": unigram(["ab", -1.5], ["ab", -9.0]),
    "an entry listed again, better": unigram(["ab", -9.0], ["ab", -1.5]),
}


@pytest.mark.parametrize("title", ODD_MODELS)
def test_a_file_that_tokenizers_reads_is_not_damaged(title, check):
    model, marker = ODD_MODELS[title], added("<s>", special=True, note="of a later version")
    steps = [byte_level() if model["type"] == "BPE" else part("Whitespace")]
    tok = check(document(model, steps, added_tokens=[marker]), ["ab abc c<s>", "ba z"])
    if model["type"] == "Unigram":
        assert [tok.decode([id]) for id in range(5)] == [entry for entry, _ in model["vocab"]]


@pytest.mark.parametrize("merge", ["a", "a b c", "a zz", "a c"])
def test_a_bad_merge_is_named(merge, write_json):
    model = bpe([["a", "b"]]) | {"merges": ["a b", merge]}
    with pytest.raises(TokenlabError, match=r"The merge \['a'.* is not two entries"):
        load(write_json(document(model, [byte_level()])))


def test_a_damaged_file_is_refused_or_works(write_json):
    """Swap each value in turn for one of the wrong kind: no other exception may escape."""

    def damaged(value):
        yield from [None, "x", -1, [], {}, [[]]]
        if isinstance(value, dict):
            for key in list(value)[-8:]:
                yield {other: value[other] for other in value if other != key}
                yield from (value | {key: bad} for bad in damaged(value[key]))
        elif isinstance(value, list) and value:
            yield from ([bad, *value[1:]] for bad in damaged(value[0]))

    files = [
        document(bpe([["a", "b"]]), [split("b"), byte_level()], NORMALIZERS[7:], ADDED[:1]),
        document(unigram(), [metaspace("always")], [part("Precompiled", precompiled_charsmap="")]),
    ]
    refused = 0
    for file in (bad for good in files for bad in damaged(good)):
        try:
            tokenizer = load(write_json(file))
        except TokenlabError:
            refused += 1
        else:
            assert isinstance(tokenizer.decode(tokenizer.encode("ab é <mask>", special=True)), str)
    assert refused > 100


def test_wordpiece_with_gaps_in_its_ids(check, tmp_path):
    model = wordpiece({"?": 2, "a": 3, "##b": 7, "<s>": 20})
    file = document(model, [part("Whitespace")], added_tokens=[added("<s>", special=True)])
    tok = check(file, ["ab <s> z"])
    assert tok.encode("ab <s> z", special=True) == [3, 7, 20, 2]
    assert (tok.decode([3, 7, 20]), tok.vocab_size) == ("ab <s>", 4)
    tok.save(tmp_path / "saved.json")
    assert load(tmp_path / "saved.json").vocab == tok.vocab


@pytest.mark.parametrize("stage", ["Split", "Replace"])
def test_a_files_pattern_that_would_take_for_ever_is_stopped(stage, write_json):
    pattern = "(a|aa)+$"
    splits = [split(pattern)] * (stage == "Split")
    replaces = [part("Replace", pattern={"Regex": pattern}, content="")] * (stage == "Replace")
    tok = load(write_json(document(bpe([]), [*splits, byte_level()], replaces)))
    with pytest.raises(TokenlabError, match="was stopped"):
        tok.encode("a" * 60 + "b")

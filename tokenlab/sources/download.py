"""The only network code: fetch a file once, check it, and keep it."""

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from tokenlab.errors import TokenlabError, VocabularyUnavailable
from tokenlab.support.files import checked_path, write_atomically

TIMEOUT = 10.0  # seconds of silence. The hub's client has its own settings, with this default.
BUSY = (429, 500, 502, 503, 504)  # the statuses that are worth waiting for


def cache_folder() -> Path:
    """tokenlab's lasting cache for this user."""
    return checked_path(os.environ.get("TOKENLAB_CACHE_DIR") or user_cache_path("tokenlab"))


def tiktoken_path(url: str) -> Path:
    """Where a URL's file is kept, under the name that tiktoken looks for."""
    folder = os.environ.get("TIKTOKEN_CACHE_DIR") or cache_folder() / "tiktoken"
    return Path(folder) / hashlib.sha1(url.encode(), usedforsecurity=False).hexdigest()


def by_hand_path(repository: str, filename: str) -> Path:
    """Where to put a hub file that was fetched some other way."""
    return cache_folder() / "hub" / repository / filename


def is_intact(path: Path, sha256: str | None) -> bool:
    """Whether the file can be read and has that hash. With no hash, a JSON file must be whole."""
    with suppress(OSError, ValueError, RecursionError):
        facts = path.stat()
        return _checked(path, sha256, (facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns))
    return False


@lru_cache(maxsize=64)  # until the file changes: GPT-2's weights take seconds to hash
def _checked(path: Path, sha256: str | None, version: object) -> bool:
    with path.open("rb") as file:
        if sha256:
            return hashlib.file_digest(file, "sha256").hexdigest() == sha256
        return path.suffix != ".json" or json.load(file) is not None


def store(path: Path, data: bytes) -> None:
    """Put a file in a cache, whole or not at all."""
    with suppress(OSError):  # writing will say what is wrong
        path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, data)


def url_file(url: str, sha256: str) -> Path:
    """The path of a URL's file in tiktoken's cache, downloaded first if need be."""
    if is_intact(path := tiktoken_path(url), sha256):
        return path
    from huggingface_hub.utils import hf_raise_for_status, http_backoff  # type: ignore[attr-defined]

    with _attempt(url, path):
        response = http_backoff(
            "GET", url, timeout=TIMEOUT, retry_on_exceptions=(), retry_on_status_codes=BUSY
        )
        hf_raise_for_status(response)
        store(path, response.content)
        return _kept_if_intact(path, sha256)


def hub_file(
    repository: str,
    filename: str,
    *,
    revision: str | None = None,
    sha256: str | None = None,
    progress: bool = False,
) -> Path:
    """The path of one file of a Hugging Face repository, downloaded first if need be."""
    if is_intact(by_hand := by_hand_path(repository, filename), sha256):
        return by_hand
    import huggingface_hub as hub

    try:
        url = hub.hf_hub_url(repository, filename, revision=revision)
    except ValueError:
        raise TokenlabError(f"{repository!r:.100} is not a repository. Use owner/name.") from None
    cached = hub.try_to_load_from_cache(repository, filename, revision=revision)
    if isinstance(cached, str) and is_intact(Path(cached), sha256):
        return Path(cached)
    from tokenlab.support.bar import Bar

    bar: Any = partial(Bar, disable=not progress)
    download = partial(hub.hf_hub_download, repository, filename, revision=revision, tqdm_class=bar)
    with _attempt(url, by_hand):
        try:
            path = download(force_download=True)  # unforced, it retries a dead host for minutes
        except ValueError as error:
            if _status(error.__cause__) not in BUSY:
                raise
            path = download()  # it waits as long as the host asks, and says so
        return _kept_if_intact(Path(path), sha256)


def first_hub_file(repository: str, filenames: Sequence[str]) -> Path:
    """The first of these files that a repository has."""
    from huggingface_hub import try_to_load_from_cache

    with suppress(ValueError):  # hub_file says what is wrong with the name
        # The cache also records which files are absent, so they are not asked for again.
        cached = {name: try_to_load_from_cache(repository, name) for name in filenames}
        if any(isinstance(path, str) for path in cached.values()):
            filenames = [name for name, path in cached.items() if isinstance(path, str | None)]
    for filename in filenames:
        try:
            return hub_file(repository, filename)
        except VocabularyUnavailable as error:
            if _status(error.__cause__) != 404:
                raise
    raise VocabularyUnavailable(
        f"The server has none of these for {repository}: {', '.join(filenames)}. Check the name. "
        "If it holds a tokenizer in another form, open that with transformers' AutoTokenizer, "
        "and load the folder that save_pretrained writes."
    )


def is_offline() -> bool:
    """Whether the user has turned downloads off."""
    return os.environ.get("TOKENLAB_OFFLINE", "").lower() not in ("", "0", "false", "no")


@contextmanager
def cache_only() -> Iterator[None]:
    """Turn downloads off for a while."""
    before = os.environ.get("TOKENLAB_OFFLINE", "")
    os.environ["TOKENLAB_OFFLINE"] = "1"
    try:
        yield
    finally:
        os.environ["TOKENLAB_OFFLINE"] = before


def _kept_if_intact(path: Path, sha256: str | None) -> Path:
    if is_intact(path, sha256):
        return path
    path.resolve().unlink()  # the hub's cache holds a link and the file behind it
    path.unlink(missing_ok=True)
    raise ValueError(f"The file that arrived {'has the wrong hash' if sha256 else 'is not JSON'}")


@contextmanager
def _attempt(url: str, path: Path) -> Iterator[None]:
    """Allow a download unless offline, and pass on the cause of any failure."""
    try:
        if is_offline():
            raise ConnectionError("TOKENLAB_OFFLINE is set")
        yield
    except Exception as error:  # the hub's client and its HTTP library share no narrower class
        cause = error.__cause__ if type(error) is ValueError and error.__cause__ else error
        why = _explained(cause, url)
        wrong = " (the file there now is damaged, or another)" if os.path.lexists(path) else ""
        by_hand = f"Or fetch it some other way and save it as {path}{wrong}."
        raise VocabularyUnavailable(f"Cannot download {url}. {why} {by_hand}", why) from cause


def _explained(error: BaseException, url: str) -> str:
    """The library's or the server's own words, and what to do about them."""
    from huggingface_hub.errors import GatedRepoError, HfHubHTTPError

    said, remedy = str(error), "Check your connection, or try again later."
    token = "token (HF_TOKEN, or else the one from `hf auth login`)"
    if isinstance(error, HfHubHTTPError):
        said = f"The server answered {_status(error)}: "
        said += error.server_message or error.response.reason_phrase
    if isinstance(error, GatedRepoError):
        page = url.partition("/resolve/")[0]
        remedy = (
            f"The repository is gated. Accept its terms at {page}, and use that account's {token}."
        )
    elif _status(error) == 401:
        remedy = f"Check the name, and renew or remove any stale {token}."
    elif _status(error) in (403, 404):
        remedy = "Check the name, your access, and that your network does not block it."
    elif isinstance(error, TokenlabError) or getattr(error, "errno", None):
        remedy = "TOKENLAB_CACHE_DIR and HF_HOME choose the folders, which must have room."
    elif is_offline():
        remedy = "Unset it when you are online."
    said = " ".join(said.split()).rstrip(".")
    return f"{said[:1].upper()}{said[1:300]}. {remedy}"


def _status(error: BaseException | None) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)

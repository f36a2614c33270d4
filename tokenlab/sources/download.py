"""The only network code: fetch a file once, check it, and keep it."""

import hashlib
import json
import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import lru_cache
from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_cache_path

from tokenlab.errors import TokenlabError, VocabularyUnavailable
from tokenlab.support.files import checked_path, write_atomically

TIMEOUT = 10.0  # seconds of silence. The hub's client has its own settings, with this default.
PAUSE = 60.0  # seconds before retrying a time-out: a widget would otherwise wait at every key
BUSY = (429, 500, 502, 503, 504)  # the statuses that are worth another try
_timed_out: dict[str, float] = {}  # by host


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


def store(path: Path, data: bytes, sha256: str | None = None) -> None:
    """Put a file in a cache, whole and with the right hash or not at all."""
    if sha256 not in (None, hashlib.sha256(data).hexdigest()):
        raise TokenlabError("The file that arrived has the wrong hash.")
    with suppress(OSError):  # writing will say what is wrong
        path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, data)


def url_file(url: str, sha256: str) -> Path:
    """The path of a URL's file in tiktoken's cache, downloaded first if need be."""
    path = tiktoken_path(url)
    if not is_intact(path, sha256):
        from requests import Session
        from requests.adapters import HTTPAdapter
        from urllib3 import Retry

        retry = Retry(3, connect=0, read=False, status_forcelist=BUSY, raise_on_status=False)
        with _attempt(url, path), Session() as session:
            session.mount(url, HTTPAdapter(max_retries=retry))
            response = session.get(url, timeout=TIMEOUT)
            response.raise_for_status()
            store(path, response.content, sha256)
    return path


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
    from huggingface_hub.errors import HfHubHTTPError
    from huggingface_hub.utils.tqdm import disable_progress_bars

    try:
        url = hub.hf_hub_url(repository, filename, revision=revision)
    except ValueError:
        raise TokenlabError(f"{repository!r:.100} is not a repository. Use owner/name.") from None
    cached = hub.try_to_load_from_cache(repository, filename, revision=revision)
    if isinstance(cached, str) and is_intact(Path(cached), sha256):
        return Path(cached)
    with (
        _attempt(url, by_hand),
        _quiet_hub(),
        nullcontext() if progress else disable_progress_bars(),
    ):
        # Ask once first: the download would retry an unreachable host for minutes.
        try:
            hub.get_hf_file_metadata(url, timeout=hub.constants.HF_HUB_ETAG_TIMEOUT)
        except HfHubHTTPError as error:
            if _status(error) not in BUSY:  # retrying those is left to it
                raise
        damaged = isinstance(cached, str)
        path = Path(
            hub.hf_hub_download(repository, filename, revision=revision, force_download=damaged)
        )
        if not is_intact(path, sha256):
            path.resolve().unlink()  # the hub's cache holds a link and the file behind it
            path.unlink(missing_ok=True)
            fault = "has the wrong hash" if sha256 else "is not whole JSON"
            raise TokenlabError(f"The file that arrived {fault}.")
    return path


@contextmanager
def _attempt(url: str, path: Path) -> Iterator[None]:
    """Allow a download unless offline, and turn any failure into one message."""
    host = urlsplit(url).netloc
    try:
        if is_offline():
            raise TokenlabError("TOKENLAB_OFFLINE is set.")
        if host in _timed_out and time.monotonic() - _timed_out[host] < PAUSE:
            raise TokenlabError("The server did not answer in time, less than a minute ago.")
        yield
    except Exception as error:  # two HTTP libraries and the hub's client share no narrower class
        if "Timeout" in type(error).__name__:
            _timed_out[host] = time.monotonic()
        wrong = " (the file there now is damaged, or another)" if os.path.lexists(path) else ""
        failure = VocabularyUnavailable(
            f"Cannot download {url}. {_cause(error)} "
            f"{_remedy(error)}, or fetch it some other way and save it as {path}{wrong}."
        )
        failure.cause = _cause(error)
        raise failure from None


def is_offline() -> bool:
    """Whether the user has turned downloads off."""
    return os.environ.get("TOKENLAB_OFFLINE", "").lower() not in ("", "0", "false", "no")


def _status(error: Exception) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def _remedy(error: Exception) -> str:
    kind = type(error).__name__
    if kind == "GatedRepoError":
        return "Accept its licence on the repository's page and log in with `hf auth login`"
    if is_offline() or kind == "OfflineModeIsEnabled":
        return "Unset that"
    if _status(error) in (401, 403, 404):
        return "Check the name and your access"
    return "Try again later"


def _cause(error: Exception) -> str:
    kind, status = type(error).__name__, _status(error)
    if isinstance(error, TokenlabError):
        return str(error)
    if kind == "GatedRepoError":
        return "The repository is gated."
    if status in (401, 403, 404):
        return f"The server answered {status}: the file is not there, is private, or is blocked."
    if status:
        return f"The server answered {status}."
    if "Timeout" in kind:
        return "The server did not answer in time."
    if kind in ("ChunkedEncodingError", "RemoteProtocolError", "ReadError"):
        return "The download was cut off."
    if kind == "OfflineModeIsEnabled":
        return "HF_HUB_OFFLINE is set."
    if kind in ("ConnectionError", "ConnectError"):
        return "The server could not be reached."
    return f"It failed with {kind}: {' '.join(str(error).split()).rstrip('.'):.200}."


@contextmanager
def _quiet_hub() -> Iterator[None]:
    """The hub's client logs a warning for every retry."""
    logger = logging.getLogger("huggingface_hub")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(level)

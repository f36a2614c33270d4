"""The errors that tokenlab raises."""


class TokenlabError(Exception):
    """Something a user can put right. The message names the cause and the remedy."""


class VocabularyUnavailable(TokenlabError):
    """A file is not in the cache and cannot be downloaded now."""

    cause = ""  # in a few words

"""What learners' older copies of lesson 12 call. Today's lessons call `fetch_files`."""

from IPython.core.getipython import get_ipython

from tokenlab.course.missing import GUARD, fetch_files
from tokenlab.errors import VocabularyUnavailable
from tokenlab.sources.weights import Weights, load_weights


def weights_or_stored_outputs() -> Weights | None:
    """The weights, or else None, and the cells that need them show their stored outputs."""
    fetch_files("12")
    try:
        return load_weights()
    except VocabularyUnavailable:
        if shell := get_ipython():
            shell.user_ns[GUARD].unset.add("weights")
        return None

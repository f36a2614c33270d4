"""Files that come with the course."""

from pathlib import Path

from tokenlab.errors import TokenlabError


def bundled(folder: str) -> Path:
    """Find `data` or `notebooks`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def sample(name: str = "sentence") -> str:
    """A short text written for the course. The default recurs in every lesson."""
    paths = {path.stem: path for path in (bundled("data") / "samples").glob("*.txt")}
    if name not in paths:
        raise TokenlabError(f"No sample is named {name!r}. Use one of: {', '.join(sorted(paths))}.")
    return paths[name].read_text("utf-8").removesuffix("\n")


def lessons() -> list[Path]:
    """The lessons as the course ships them, in order."""
    return sorted(bundled("notebooks").glob("[0-9][0-9]_*.ipynb"))

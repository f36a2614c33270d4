"""Commands for maintainers. They run in a clone, and are not in the wheel."""

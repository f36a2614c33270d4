"""Before nbval runs any lesson, fetch what the lessons need."""

from tools.vocabularies import prepare


def pytest_collection_finish(session):
    lessons = {item.path for item in session.items if item.path.suffix == ".ipynb"}
    if lessons and not session.config.option.collectonly:
        prepare(lessons)

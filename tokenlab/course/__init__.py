"""Running the course: exercises, quick checks, and copying and refreshing lessons."""

from tokenlab.course.exercises import check, hint, solution
from tokenlab.course.missing import fetch_files
from tokenlab.course.quizzes import quiz

__all__ = ["check", "fetch_files", "hint", "quiz", "solution"]

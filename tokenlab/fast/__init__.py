"""Faster twins of the readable algorithms, with the same results. Lesson 14."""

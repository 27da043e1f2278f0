"""Breeds and simplifies rules of linear units. It knows no game: a task gives it the fitness."""

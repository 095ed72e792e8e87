"""Colours and markers that stay apart for colour-blind readers (Okabe and Ito's palette)."""

BLUE, ORANGE, GREEN, PINK = "#0072B2", "#E69F00", "#009E73", "#CC79A7"
SKY, RED, YELLOW = "#56B4E9", "#D55E00", "#F0E442"
INK, GREY, LIGHT, FAINT = "#222222", "#7F7F7F", "#C8C8C8", "#EEEEEE"

FONT_SIZE = 8
MANY_POINTS = 400
"""Beyond this, points are small and go into vector files as one image."""

_COLOURS = (BLUE, ORANGE, GREEN, PINK, SKY, RED, INK)
_MARKERS = "osD^vPX<>*h"


def colour(position: int) -> str:
    return _COLOURS[position % len(_COLOURS)]


def marker(position: int) -> str:
    return _MARKERS[position % len(_MARKERS)]

"""Suggestions for k and for ε, and the exact optimum of a tiny problem.

Each function returns its suggestion with the curve behind it. `cl.plots.choice` draws that.
"""

from ..search.exhaustive import Optimum, optimum
from .clusters import elbow, gap, silhouette
from .components import pca
from .radius import k_distance
from .results import Choice, EpsChoice, KChoice

__all__ = [
    "Choice",
    "EpsChoice",
    "KChoice",
    "Optimum",
    "elbow",
    "gap",
    "k_distance",
    "optimum",
    "pca",
    "silhouette",
]

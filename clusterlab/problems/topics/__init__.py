"""The practice topics that belong to no one method. Importing a module registers its topics."""

from . import distances, elbow, scores

__all__ = ["distances", "elbow", "scores"]

"""From a table to a result that can be defended: all that the workbench does, with no widget."""

from .analysis import Analysis
from .columns import understand
from .preparing import guidance, labelled, prepare
from .recipe import Recipe

__all__ = ["Analysis", "Recipe", "guidance", "labelled", "prepare", "understand"]

"""The forms that an answer can take. Each reads typed text and Python values alike."""

from .form import Form
from .names import YES_OR_NO, Choice, Groups, Members, Units
from .numbers import Count, Number, Numbers, Place

__all__ = [
    "YES_OR_NO",
    "Choice",
    "Count",
    "Form",
    "Groups",
    "Members",
    "Number",
    "Numbers",
    "Place",
    "Units",
]

"""Reads a number as a student writes it: 2.67, 8/3, √2, 1 − 2/5, 40%."""

import ast
import math
import operator
import re
from collections.abc import Callable
from typing import Any

from .form import typed

OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
FUNCTIONS: dict[str, Callable[[float], float]] = {
    "sqrt": math.sqrt,
    "exp": math.exp,
    "ln": math.log,
    "log2": math.log2,
}
SIGNS = {"×": "*", "·": "*", "÷": "/", "^": "**", "²": "**2", "%": "/100"}
THOUSANDS = r"(?<![\d.])[1-9]\d{0,2}(,\d{3})+(?!\d)"
LONGEST = 200  # characters


def evaluate(text: str) -> float:
    """Nothing is executed: only numbers, the five operations and four functions are understood.

    >>> evaluate("5/2"), evaluate("2√9"), evaluate("1 − 25%"), evaluate("2,5"), evaluate("2 1/2")
    (2.5, 6.0, 0.75, 2.5, 2.5)
    >>> evaluate("SSE = 8/3 ≈ 2.67")
    2.67
    """
    if len(text) > LONGEST:
        raise ValueError(f"That is too long for a number: use at most {LONGEST} characters.")
    result = re.split("[=≈]", typed(text))[-1]  # after a name, or after the working
    if re.search(THOUSANDS, result):
        raise ValueError(
            f"In {text!r}, the comma may mark thousands or decimals. Leave it out, or use a point."
        )
    plain = result.strip().lower().translate(str.maketrans(SIGNS | {",": "."}))
    plain = re.sub(r"^(-?)(\d+) (\d+/\d+)$", r"\1(\2+\3)", plain)
    plain = re.sub(r"√\s*([\d.]+)", r"√(\1)", plain)
    plain = re.sub(r"(?<=\d)\s*√", "*√", plain).replace("√", "sqrt")
    try:
        return _value(ast.parse(plain, mode="eval").body)
    except (SyntaxError, ValueError, ArithmeticError):
        raise ValueError(
            f"{text!r} is not a number. Write one like 2.67, 8/3 or sqrt(2)."
        ) from None


def _value(node: Any) -> float:
    match node:
        case ast.Constant(value=int() | float() as value):
            return float(value)
        case ast.UnaryOp(op, operand) if type(op) in OPERATORS:
            return OPERATORS[type(op)](_value(operand))
        case ast.BinOp(left, op, right) if type(op) in OPERATORS:
            return OPERATORS[type(op)](_value(left), _value(right))
        case ast.Call(ast.Name(name), [argument]) if name in FUNCTIONS:
            return FUNCTIONS[name](_value(argument))
    raise ValueError

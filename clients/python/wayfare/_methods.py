"""Dresses a client's method as the function of `questions` that it was made from, for `help` and editors."""
from __future__ import annotations

import inspect
from typing import Any, Callable


def describe(method: Callable[..., Any], question: Callable[..., Any]) -> None:
    signature = inspect.signature(question)
    own = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    answer = signature.return_annotation.removeprefix("Question[").removesuffix("]")
    method.__name__, method.__qualname__, method.__doc__ = question.__name__, question.__name__, question.__doc__
    signature = signature.replace(parameters=[own, *signature.parameters.values()], return_annotation=answer)
    setattr(method, "__signature__", signature)

"""The one way in which the program says no."""

from collections.abc import Iterable


class Refusal(Exception):
    """Something was not done. The message names the cause and the way out, already translated."""

    def __init__(self, message: str, problems: Iterable[str] = ()) -> None:
        self.message = message
        self.problems = tuple(problems)
        super().__init__("\n".join([message, *(f"  - {problem}" for problem in self.problems)]))

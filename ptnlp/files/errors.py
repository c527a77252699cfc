"""The one exception that stands for a user's mistake, as opposed to a bug of ours."""


class UserError(Exception):
    """Reads as one line: `file:line: what is wrong; the remedy`."""

    def __init__(self, message: str, source: str | None = None, line: int | None = None) -> None:
        place = ":".join(str(part) for part in (source, line) if part is not None)
        super().__init__(f"{place}: {message}" if place else message)


class FatalError(UserError):
    """Not the fault of one input, so a batch does not go on to the next."""


def excerpt(text: str) -> str:
    """Quote a user's text so that it keeps a message to one short line."""
    return repr(text if len(text) <= 40 else text[:40] + "…")

"""The exceptions for a user's mistakes, as opposed to bugs."""


class UserError(Exception):
    """Reads as one line: `file:line: what is wrong; the remedy`."""

    def __init__(self, message: str, source: str | None = None, line: int | None = None) -> None:
        place = ":".join(str(part) for part in (source, line) if part is not None)
        super().__init__(f"{place}: {message}" if place else message)


class FatalError(UserError):
    """An error that is not the fault of one input file, so the other files are not tried."""


def excerpt(text: str) -> str:
    """Quote a user's text so that it keeps a message to one short line."""
    return repr(text if len(text) <= 40 else text[:40] + "…")

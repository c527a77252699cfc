"""Shell completion of files, models and presets, which click sees only as strings."""

import os
from collections.abc import Callable, Iterable
from functools import partial

import click
from click.shell_completion import CompletionItem

from ptnlp.corpus.label_map import BUILT_IN

# The parameters that take a file, although their placeholder in --help does not say FILE.
FILE_PARAMETERS = ("gold", "system", "other", "folder", "output_dir")


def _models(_context: click.Context) -> Iterable[str]:
    from ptnlp.files.model_file import bundled_names

    return bundled_names()


def _presets(context: click.Context) -> Iterable[str]:
    from ptnlp.training import config
    from ptnlp.training.charlm import config as lm_config

    is_lm = context.command.name == "ptnlp-charlm-train"
    return config.preset_names((lm_config if is_lm else config).PRESET_FOLDER)


NAMES: dict[str, Callable[[click.Context], Iterable[str]]] = {
    **dict.fromkeys(["model", "models", "names", "init_from"], _models),
    "preset": _presets,
    "rules": lambda context: ["ids"],
    "label_map": lambda context: BUILT_IN,
}


def add_completion(command: click.Command) -> None:
    """With a completion script loaded, the shell offers files only where the command asks."""
    for parameter in command.params:
        name, placeholder = parameter.name or "", parameter.metavar or ""
        takes_files = name in FILE_PARAMETERS or "FILE" in placeholder or "FOLDER" in placeholder
        if takes_files or name in NAMES:
            parameter.shell_complete = partial(_complete, name, takes_files)  # type: ignore[method-assign]
    for subcommand in getattr(command, "commands", {}).values():
        add_completion(subcommand)


def _complete(
    parameter: str, takes_files: bool, ctx: click.Context, incomplete: str
) -> list[CompletionItem]:
    known = NAMES[parameter](ctx) if parameter in NAMES else ()
    names = [name for name in known if name.startswith(incomplete)]
    if takes_files and not names:
        return [CompletionItem(incomplete, type="file")]
    if takes_files:
        # Bash cannot mix a list of names with its own file completion, so list the files too.
        files = (name for name in sorted(os.listdir()) if not name.startswith("."))
        names += [name for name in files if name.startswith(incomplete) and name not in names]
    return list(map(CompletionItem, names))

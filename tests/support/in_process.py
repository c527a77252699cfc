"""Running a command without a process of its own, for tests that need hundreds of runs."""

import gc
import io
import signal
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module
from subprocess import CompletedProcess


def run_here(name, *arguments):
    main = import_module(f"ptnlp.cli.{name.replace('-', '_')}").main
    on_closed_pipe, thresholds = signal.getsignal(signal.SIGPIPE), gc.get_threshold()
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8", newline="") as stdout,
        redirect_stdout(stdout),
        redirect_stderr(io.StringIO()) as stderr,
    ):
        try:
            main(list(map(str, arguments)))
        except SystemExit as end:
            stdout.seek(0)
            return CompletedProcess(arguments, end.code, stdout.read(), stderr.getvalue())
        finally:
            signal.signal(signal.SIGPIPE, on_closed_pipe)
            gc.set_threshold(*thresholds)
            gc.unfreeze()

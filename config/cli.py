"""The `callpath` command, which is also `manage.py`."""

import gc
import io
import os
import sys
from importlib.metadata import version

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, load_command_class
from django.db import OperationalError

# They work on files alone, so they leave the home as it is.
HOMELESS = {"chat", "evaluate", "fetchmodels", "say", "testcallers", "testflow", "help", "--help", "-h"}
# These use no table either, and loading Django's apps would be half of their time. Each has its app's name.
ALONE = {"readcontacts": "calls", **dict.fromkeys(["checkflow", "convertflow", "pull", "push"], "flows")}


def main() -> None:
    # Not setdefault: a shell that is set up for another Django project must not change this one.
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    command = sys.argv[1] if len(sys.argv) > 1 else "help"
    if command in ("version", "--version"):
        return print("callpath", version("callpath"))
    if isinstance(sys.stdout, io.TextIOWrapper):  # A console may have no ₹, which is no reason to stop.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        gc.disable()  # Loading makes no garbage, and looking for some would take a fifth of its time.
        home = settings.CALLPATH_HOME
        if command in ALONE:
            run = load_command_class(ALONE[command], command).run_from_argv
        else:
            if command not in HOMELESS:
                home.mkdir(mode=0o700, parents=True, exist_ok=True)
            django.setup()
            run = execute_from_command_line
        gc.freeze()
        gc.enable()
        run(sys.argv)
    except SystemExit as stop:
        # argparse exits 2 on a wrong argument; every mistake here exits 1.
        sys.exit(1 if stop.code == 2 else stop.code)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (ImproperlyConfigured, OperationalError, OSError) as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit(
            f"The database can't be used: {error}" if isinstance(error, OperationalError) else str(error)
        )

"""Where the built-in models' files come from, and where they are kept."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import platformdirs
from tqdm import tqdm


class ModelUnavailable(Exception):
    """A built-in model can't be fetched or read. The message says why, and what to do."""


def cache_folder() -> Path:
    """The user's own cache, so that every install and every CALLPATH_HOME shares one copy."""
    return platformdirs.user_cache_path("callpath") / "models"


def fetch(repo: str, files: Sequence[str]) -> Path:
    """The folder that holds these files of a Hugging Face repository, downloading those that are missing.

    With CALLPATH_MODELS_DIR set, they are read from `<that folder>/<repo>` and nothing is downloaded.
    """
    if named := os.environ.get("CALLPATH_MODELS_DIR"):
        folder = Path(named).expanduser() / repo
        if missing := _missing(folder, files):
            raise ModelUnavailable(
                f"CALLPATH_MODELS_DIR is set, but {folder} lacks {', '.join(missing)}. "
                f"Copy them there from https://huggingface.co/{repo}, or unset it to have them downloaded."
            )
        return folder

    folder = cache_folder() / repo
    for name in _missing(folder, files):
        _download(repo, name, folder)
    return folder


def _missing(folder: Path, files: Sequence[str]) -> list[str]:
    return [name for name in files if not (folder / name).is_file()]


def _download(repo: str, name: str, folder: Path) -> None:
    # Slow to import, and needed only the first time.
    from huggingface_hub import hf_hub_download

    class Progress(tqdm):
        """Unlike the hub's own bar, it names the model, and shows in a log as well as a terminal."""

        def __init__(self, **options: Any) -> None:
            options |= {"desc": f"{repo.rpartition('/')[2]}/{name}", "mininterval": 1}
            super().__init__(**options)

    try:
        # It locks against other processes, and renames a whole file into place.
        hf_hub_download(repo, name, local_dir=folder, tqdm_class=Progress)
    except Exception as error:  # The hub raises its own errors, its HTTP client's and the disk's.
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise ModelUnavailable(
            f"Couldn't download {name} of the model {repo}: {cause.rstrip('.')}. Check the connection to "
            "huggingface.co, or set CALLPATH_MODELS_DIR to a folder that holds the models."
        ) from error

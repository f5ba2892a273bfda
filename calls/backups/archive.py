"""Writing and reading the backup's file: a zip of a manifest, the keys, the tables and the media."""

import json
import os
import shutil
import tempfile
import zipfile
import zlib
from contextlib import suppress
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import Any

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db import connection, transaction
from django.utils import timezone

from calls.backups import hold, tables
from calls.voice import recording_parts
from flows import setup
from flows.base import storage
from flows.base.keyfiles import kept_key

FORMAT = 1
MANIFEST = "callpath-backup.json"
KEYS = {"encryption.key": "CALLPATH_ENCRYPTION_KEY", "secret.key": "CALLPATH_SECRET_KEY"}
HAS_DATA = "Restore into a new CALLPATH_HOME and, on PostgreSQL, an empty database. Nothing was changed."


def back_up(target: Path) -> dict[str, Any]:
    """The file appears only when it is whole. Returns its manifest."""
    if target.exists():
        raise CommandError(f"{target} exists already, and is left as it is. Choose another name.")
    if not (migrations := tables.applied()):
        raise CommandError(f"There is nothing to back up: nothing has been run in {settings.CALLPATH_HOME}.")
    if tables.unknown(migrations):
        raise CommandError("The database is from a later Callpath than this one. Back it up with that one.")
    if not target.parent.is_dir():
        raise CommandError(f"There is no folder {target.parent}.")
    # Such a file is its owner's alone from the start.
    with tempfile.NamedTemporaryFile(dir=target.parent, prefix=f".{target.name}.") as draft:
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            manifest = _write(archive, migrations)
        draft.flush()
        os.fsync(draft.fileno())
        os.link(draft.name, target)
    return manifest


def _write(archive: zipfile.ZipFile, migrations: set[tables.Migration]) -> dict[str, Any]:
    rows, files, made_at = {}, 0, timezone.now()
    with tables.one_moment():
        for name, table in tables.tables_at(migrations).items():
            with archive.open(f"tables/{name}.jsonl", "w", force_zip64=True) as file:
                rows[name] = tables.dump(table, file)
    # After the rows, so that every file that they name is there.
    for name in storage.names_under():
        if name.startswith(f"{recording_parts.FOLDER}/"):
            continue  # It may hold a secret that was silenced after the rows were read.
        with (
            suppress(FileNotFoundError),  # It was erased meanwhile.
            default_storage.open(name) as stored,
            archive.open(f"media/{name}", "w", force_zip64=True) as file,
        ):
            shutil.copyfileobj(stored, file)
            files += 1
    for name, variable in KEYS.items():
        archive.writestr(name, os.environ.get(variable) or kept_key(settings.CALLPATH_HOME / name))
    manifest = {"format": FORMAT, "made_at": made_at.isoformat(), "rows": rows, "files": files}
    archive.writestr(MANIFEST, json.dumps(manifest | {"migrations": sorted(migrations)}))
    return manifest


def restore(source: Path) -> dict[str, Any]:
    try:
        with zipfile.ZipFile(source) as archive:
            if MANIFEST not in archive.namelist() or archive.testzip():
                raise zipfile.BadZipFile
            manifest = json.loads(archive.read(MANIFEST))
            _restore(archive, manifest)
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise CommandError(f"{source} isn't a whole Callpath backup. It may have been cut short.") from None
    return dict(manifest)


def _restore(archive: zipfile.ZipFile, manifest: dict[str, Any]) -> None:
    migrations = {(app, name) for app, name in manifest["migrations"]}
    if manifest["format"] > FORMAT or tables.unknown(migrations):
        raise CommandError("This backup is from a later Callpath than this one. Upgrade first.")
    _refuse_data(migrations)
    keys = {name: archive.read(name).decode() for name in KEYS}
    if settings.CALLPATH_ENCRYPTION_KEY not in ("", keys["encryption.key"]):
        raise CommandError(
            "CALLPATH_ENCRYPTION_KEY isn't the key that this backup's secrets are stored with. "
            "Unset it, or set it to the backup's encryption.key. Nothing was changed."
        )
    for name, key in keys.items():
        (settings.CALLPATH_HOME / name).unlink(missing_ok=True)
        (settings.CALLPATH_HOME / name).touch(0o600)
        (settings.CALLPATH_HOME / name).write_text(key)
    kept_key.cache_clear()

    tables.migrate_to(migrations)
    then = tables.tables_at(migrations)
    try:
        _restore_media(archive)
        with transaction.atomic():
            tables.empty(then.values())
            for name, table in then.items():
                with archive.open(f"tables/{name}.jsonl") as lines:
                    tables.load(table, iter(lines))
            hold.stop_calling(then)
    except BaseException:
        if storage.is_local():  # So that it can be tried again. A bucket may be the first install's own.
            shutil.rmtree(settings.MEDIA_ROOT, ignore_errors=True)
        raise
    setup.migrate()
    hold.begin(datetime.fromisoformat(manifest["made_at"]))


def _refuse_data(migrations: set[tables.Migration]) -> None:
    """Tables with nobody in them, as a restore that failed leaves, are no data."""
    here, names = tables.applied(), connection.introspection.table_names()
    if not here <= migrations or tables.unknown(here) or (not here and set(names) - {"django_migrations"}):
        raise CommandError(f"The database has tables already. {HAS_DATA}")
    found = tables.tables_at(here) if here else {}
    if any(found[name]._base_manager.exists() for name in ("auth_user", "flows_workspace") if name in found):
        raise CommandError(f"This install has data. {HAS_DATA}")
    if storage.is_local() and any(storage.names_under()):
        raise CommandError(f"{settings.MEDIA_ROOT} has files. {HAS_DATA}")


def _restore_media(archive: zipfile.ZipFile) -> None:
    for entry in archive.infolist():
        folder, *parts = PurePosixPath(entry.filename).parts
        if folder == "media" and parts and ".." not in parts and not default_storage.exists("/".join(parts)):
            with (
                storage.to_write("/".join(parts)) as path,
                path.open("wb") as file,
                archive.open(entry) as kept,
            ):
                shutil.copyfileobj(kept, file)

import tempfile
from importlib import import_module
from pathlib import Path

from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from calls.campaigns.imports.intake import receive
from calls.campaigns.imports.models import ContactImport
from calls.uploads import stored_file, work
from tests.calls.campaigns.imports.uploader import file, many

ORDER = b"000000000007"


def holding(folder):
    return [path for path in Path(folder).rglob("*") if path.is_file() and ORDER in path.read_bytes()]


def waiting(campaign, content):
    upload = ContactImport.of(
        file(content), campaign=campaign, batch=campaign.batches.create(), needs_confirming=False, region="IN"
    )
    upload.save()
    return upload


def test_a_file_in_preview_is_nowhere_in_clear(campaign, settings, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    upload = receive(campaign, file(many(20)), needs_confirming=True)

    assert (upload.status, upload.counts["ready"]) == ("preview", 20)
    assert holding(settings.MEDIA_ROOT) == holding(tmp_path) == []


def test_a_file_of_several_megabytes_comes_back_whole(campaign):
    content = many(100_000).encode()
    with stored_file.in_clear(waiting(campaign, content).pk) as path:
        assert path.read_bytes() == content


def test_what_a_killed_reader_left_goes_when_the_file_is_read_again(campaign, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    upload = waiting(campaign, many(20))
    killed = stored_file.in_clear(upload.pk)
    assert holding(killed.__enter__().parent)

    assert upload.claim()
    work.run(upload)
    assert (campaign.contacts.landed().count(), holding(tmp_path)) == (20, [])


def test_another_encryption_key_is_named_as_the_cause(campaign, settings):
    upload = waiting(campaign, many(20))
    settings.CALLPATH_ENCRYPTION_KEY = "another key"
    assert upload.claim()
    work.run(upload)
    assert "encryption key" in upload.error


def test_a_file_that_waited_through_an_upgrade_is_encrypted_and_then_lands(campaign, settings):
    upload = waiting(campaign, many(1))
    upload.remove_original()
    default_storage.save(f"{upload.folder}/file", ContentFile(many(20).encode()))

    import_module("calls.campaigns.imports.migrations.0002_encrypt_waiting_files").encrypt(apps, None)
    assert holding(settings.MEDIA_ROOT) == []
    assert upload.claim()
    work.run(upload)
    assert campaign.contacts.landed().count() == 20

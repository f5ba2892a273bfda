from django.core.files.storage import default_storage
from django.db import migrations

from calls.uploads import stored_file


def encrypt(apps, schema_editor):
    for model in ("imports.ContactImport", "do_not_call.ListImport"):
        for pk in apps.get_model(model).objects.filter(has_files=True).values_list("pk", flat=True):
            if default_storage.exists(name := f"uploads/{pk.hex}/file"):
                default_storage.delete(stored_file.name_of(pk))  # from a try that was cut short
                with default_storage.open(name) as file:
                    stored_file.store(pk, file)
                default_storage.delete(name)


class Migration(migrations.Migration):
    dependencies = [("imports", "0001_initial"), ("do_not_call", "0002_columns_read")]

    operations = [migrations.RunPython(encrypt, migrations.RunPython.noop)]

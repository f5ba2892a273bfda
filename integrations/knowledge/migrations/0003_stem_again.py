from django.db import migrations

from integrations.knowledge.index import term_codes


def stem_again(apps, schema_editor):
    """A question's terms come from the shared stemmer, so the stored ones must too."""
    passages, last = apps.get_model("knowledge", "Passage").objects.only("text").order_by("pk"), 0
    while batch := list(passages.filter(pk__gt=last)[:500]):
        for passage in batch:
            passage.terms = term_codes(passage.text).tobytes()
        passages.bulk_update(batch, ["terms"])
        last = batch[-1].pk


class Migration(migrations.Migration):
    dependencies = [("knowledge", "0002_updated_at")]
    operations = [migrations.RunPython(stem_again, migrations.RunPython.noop)]

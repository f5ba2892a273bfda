import re
import unicodedata

from django.db import migrations, models


def give_slugs(apps, schema_editor):
    """From each agent's name. Of two with one name, the older keeps the plain slug."""
    Agent, taken = apps.get_model("flows", "Agent"), set()
    for pk, workspace, name in list(Agent.objects.order_by("created_at").values_list("pk", "workspace", "name")):
        plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
        slug = first = "-".join(re.findall("[a-z0-9]+", plain.replace("'", "")))[:56].strip("-") or "agent"
        number = 1
        while (workspace, slug) in taken:
            number += 1
            slug = f"{first}-{number}"
        taken.add((workspace, slug))
        Agent.objects.filter(pk=pk).update(slug=slug)


class Migration(migrations.Migration):
    dependencies = [("flows", "0009_restored_from")]

    operations = [
        migrations.AddField(
            model_name="agent",
            name="slug",
            field=models.CharField(blank=True, db_default="", editable=False, max_length=64),
        ),
        migrations.AddField(
            model_name="version", name="copies", field=models.TextField(blank=True, db_default="", default="")
        ),
        migrations.RemoveConstraint(model_name="version", name="one_snapshot_a_revision"),
        migrations.AddConstraint(
            model_name="version",
            constraint=models.UniqueConstraint(
                condition=models.Q(("number", None)),
                fields=("agent", "revision", "copies"),
                name="one_snapshot_a_revision",
            ),
        ),
        migrations.AddConstraint(
            model_name="agent",
            constraint=models.UniqueConstraint(
                condition=models.Q(("slug", ""), _negated=True), fields=("workspace", "slug"), name="one_agent_a_slug"
            ),
        ),
        migrations.RunPython(give_slugs, migrations.RunPython.noop),
    ]

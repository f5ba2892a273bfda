from typing import Any

from django.db import migrations, models


def from_stories(apps: Any, schema_editor: Any) -> None:
    tests = apps.get_model("review", "AgentTest").objects
    for pk in list(tests.values_list("pk", flat=True)):
        story = tests.values_list("story", flat=True).get(pk=pk)
        steps = {step for told in story for key in ("step", "to") if (step := told.get(key))}
        tests.filter(pk=pk).update(steps=sorted(steps))


class Migration(migrations.Migration):
    dependencies = [("review", "0004_checks")]

    operations = [
        migrations.AddField(
            model_name="agenttest",
            name="from_caller",
            field=models.BooleanField(default=False, help_text="A test caller's run was saved as it."),
        ),
        migrations.AddField(
            model_name="agenttest",
            name="steps",
            field=models.JSONField(default=list, help_text="The ids of those that it came to."),
        ),
        migrations.RunPython(from_stories, migrations.RunPython.noop),
    ]

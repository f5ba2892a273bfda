from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("flows", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="workspace",
            name="single_calls_keep_hours",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="Refuse a call from the API or the admin when it is outside the calling hours "
                "by the recipient's clock. Campaigns keep their hours either way.",
                verbose_name="hold single calls to the calling hours",
            ),
        ),
    ]

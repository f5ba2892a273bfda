from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('flows', '0002_single_calls_keep_hours'),
    ]

    operations = [
        migrations.AddField(
            model_name='idempotentrequest',
            name='path',
            field=models.TextField(blank=True, db_default=''),
        ),
    ]

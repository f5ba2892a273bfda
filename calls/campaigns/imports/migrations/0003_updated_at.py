import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('imports', '0002_encrypt_waiting_files'),
    ]

    operations = [
        migrations.AddField(
            model_name='contactimport',
            name='updated_at',
            field=models.DateTimeField(default=django.utils.timezone.now, editable=False),
        ),
    ]

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


def leave_chats_to_their_own_system(apps, schema_editor):
    """Their clients wait for a chat to end as `transferred`, and nobody is yet watching an inbox."""
    rule = apps.get_model("calls", "InboxRule")
    # A new install has a workspace by now too, but no agent.
    for workspace in set(apps.get_model("flows", "Agent").objects.values_list("workspace", flat=True)):
        rule.objects.create(workspace_id=workspace, taken_by="own_system")


class Migration(migrations.Migration):

    dependencies = [
        ('calls', '0008_updated_at'),
        ('flows', '0010_slugs_and_parts'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name='call',
            name='ended_by',
            field=models.CharField(blank=True, db_default='', default='', editable=False, max_length=150),
        ),
        migrations.AddField(
            model_name='utterance',
            name='name',
            field=models.CharField(blank=True, db_default='', default='', help_text='Of staff.', max_length=150),
        ),
        migrations.AlterField(
            model_name='decision',
            name='by',
            field=models.CharField(choices=[('request', 'Request'), ('rule', 'Rule'), ('ai', 'AI'), ('always', 'Always'), ('next', 'Next'), ('event', 'Event'), ('stay', 'Stay'), ('staff', 'Staff')], max_length=8),
        ),
        migrations.AlterField(
            model_name='note',
            name='kind',
            field=models.CharField(choices=[('event', 'Event'), ('fault', 'Fault'), ('brief', 'Brief'), ('set', 'Set'), ('barred', 'Barred'), ('staff', 'Staff')], max_length=8),
        ),
        migrations.AlterField(
            model_name='utterance',
            name='speaker',
            field=models.CharField(choices=[('agent', 'Agent'), ('caller', 'Caller'), ('staff', 'Staff')], max_length=8),
        ),
        migrations.CreateModel(
            name='InboxRule',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('taken_by', models.CharField(choices=[('staff', 'Staff who are available, in the inbox'), ('help_desk', 'A help desk, through the API: chats wait though no staff are available'), ('own_system', 'Our own system: a transfer step ends the chat as transferred')], default='staff', max_length=16, verbose_name='chats are taken over by')),
                ('wait_seconds', models.PositiveIntegerField(default=120, help_text='If nobody has claimed a chat by then, the customer is told so.', validators=[django.core.validators.MinValueValidator(5), django.core.validators.MaxValueValidator(86400)], verbose_name='seconds to wait')),
                ('workspace', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='flows.workspace')),
            ],
            options={
                'verbose_name': 'inbox settings',
                'verbose_name_plural': 'inbox settings',
                'default_permissions': ('view', 'change'),
            },
        ),
        migrations.CreateModel(
            name='Takeover',
            fields=[
                ('call', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='takeover', serialize=False, to='calls.call')),
                ('status', models.CharField(choices=[('waiting', 'Waiting'), ('claimed', 'Claimed')], max_length=8)),
                ('reason', models.CharField(choices=[('request', 'Asked for a person'), ('step', 'Reached a transfer'), ('staff', 'Taken by staff')], max_length=8)),
                ('name', models.CharField(blank=True, help_text='Of the person who has it.', max_length=150)),
                ('holder', models.CharField(blank=True, max_length=200)),
                ('until', models.DateTimeField(help_text='When the wait ends, or a claimed chat closes if nobody writes.')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('updated_at', models.DateTimeField(auto_now=True)),
                ('workspace', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='flows.workspace')),
            ],
            options={
                'default_permissions': ('view', 'change'),
            },
        ),
        migrations.CreateModel(
            name='Presence',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('available', models.BooleanField(default=False)),
                ('seen_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('workspace', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='flows.workspace')),
            ],
            options={
                'default_permissions': (),
                'constraints': [models.UniqueConstraint(fields=('workspace', 'user'), name='present_once')],
            },
        ),
        migrations.RunPython(leave_chats_to_their_own_system, migrations.RunPython.noop),
    ]

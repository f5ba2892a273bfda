from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.utils.module_loading import import_string

from integrations.local.hub import ModelUnavailable


class Command(BaseCommand):
    help = "Download the built-in models now, so that no call waits for one."
    requires_system_checks: list[str] = []

    def handle(self, *args: Any, **options: Any) -> None:
        faults = []
        for name in settings.CALLPATH_MODEL_LOADERS:
            try:
                import_string(name)()
            except ModelUnavailable as error:
                faults.append(str(error))
        if faults:
            raise CommandError("\n".join(dict.fromkeys(faults)))
        self.stdout.write("The built-in models are ready.")

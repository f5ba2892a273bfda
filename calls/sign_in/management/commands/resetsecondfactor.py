from argparse import ArgumentParser
from typing import Any

from allauth.mfa.models import Authenticator
from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandError

from calls.records.models import AuditEntry
from flows import setup


class Command(BaseCommand):
    help = "Take a lost second factor off an account. Its password still stands."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        setup.migrate()
        if not (user := User.objects.filter(username=username).first()):
            raise CommandError(f"There is no user {username}.")
        if not Authenticator.objects.filter(user=user).delete()[0]:
            raise CommandError(f"{username} has no second factor.")
        about = {"kind": "user", "subject": username, "detail": "Took the second factor off."}
        AuditEntry.objects.create(actor="callpath resetsecondfactor", action="changed", **about)
        self.stdout.write(f"{username} can log in without it, and set up another.")

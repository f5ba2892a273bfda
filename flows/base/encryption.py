"""Secrets at rest: encrypted with a key of their own, so changing SECRET_KEY loses none of them."""

import base64
import hashlib
from functools import lru_cache
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from django import forms
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import models
from unfold.widgets import INPUT_CLASSES

from flows.base.keyfiles import kept_key


class WrongKey(ImproperlyConfigured):
    """The secret was stored under another encryption key."""


def cipher() -> Fernet:
    return _cipher(settings.CALLPATH_ENCRYPTION_KEY or kept_key(settings.CALLPATH_HOME / "encryption.key"))


@lru_cache(maxsize=4)
def _cipher(key: str) -> Fernet:
    return Fernet(base64.urlsafe_b64encode(hashlib.sha256(key.encode()).digest()))


def encrypt(text: str) -> str:
    return cipher().encrypt(text.encode()).decode()


def decrypt(token: str) -> str:
    return decrypt_bytes(token).decode()


def decrypt_bytes(token: str | bytes) -> bytes:
    try:
        return cipher().decrypt(token)
    except InvalidToken:
        raise WrongKey(
            "A stored secret can't be read with this encryption key. Restore encryption.key in "
            "CALLPATH_HOME, or set CALLPATH_ENCRYPTION_KEY to the key that it was stored with."
        ) from None


class SecretFormField(forms.CharField):
    """Write-only: the stored secret never reaches the page, and an empty box keeps it."""

    def __init__(self, **kwargs: Any) -> None:
        attrs = {"class": " ".join(INPUT_CLASSES), "autocomplete": "new-password"}
        kwargs["widget"] = forms.PasswordInput(attrs)
        super().__init__(**kwargs)
        self.kept = ""

    def get_bound_field(self, form: forms.BaseForm, field_name: str) -> forms.BoundField:
        self.kept = form.get_initial_for_field(self, field_name) or ""
        if self.kept:
            self.required = False
            self.widget.attrs["placeholder"] = "Stored. Leave empty to keep it."
        return super().get_bound_field(form, field_name)

    def clean(self, value: Any) -> str:
        return super().clean(value) or self.kept

    def has_changed(self, initial: Any, data: Any) -> bool:
        return bool(data)


class EncryptedField(models.TextField):
    """Plain text in Python, encrypted in the database. It can only be compared with the empty text."""

    def from_db_value(self, value: str | None, expression: Any, connection: Any) -> str | None:
        return decrypt(value) if value else value

    def get_prep_value(self, value: Any) -> str | None:
        text = super().get_prep_value(value)
        return encrypt(text) if text else text

    def formfield(self, **kwargs: Any) -> Any:
        kwargs["form_class"] = SecretFormField
        return super().formfield(**kwargs)

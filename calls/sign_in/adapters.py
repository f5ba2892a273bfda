"""Where allauth asks what this install wants."""

import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.forms import ResetPasswordForm
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.totp.forms import ActivateTOTPForm
from allauth.mfa.totp.internal.auth import get_totp_secret
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.shortcuts import redirect
from django.urls import reverse

from calls.sign_in import groups
from calls.sign_in.models import SignInRule
from flows.base.encryption import decrypt, encrypt
from integrations.telephony.models import public_url

logger = logging.getLogger(__name__)

NO_ROLE = "None of your groups has a role here. Ask an admin to add one under Sign-in groups."
FAILED = "Your identity provider didn't sign you in. Try again, or ask an admin to look in the server's log."


class StaffAccounts(DefaultAccountAdapter):
    def add_message(
        self, request: HttpRequest, level: int, message_template: Any = None, *more: Any, **named: Any
    ) -> None:
        if message_template != "account/messages/logged_in.txt":
            super().add_message(request, level, message_template, *more, **named)

    def is_reauthentication_required(self, *, app: str) -> bool:
        """Someone from the identity provider has nothing to be asked for, until they have a second factor."""
        has_a_way = bool(self.get_reauthentication_methods(self.request.user))
        return has_a_way and bool(super().is_reauthentication_required(app=app))

    def get_reset_password_from_key_url(self, key: str) -> str:
        # Never the request's own host, which whoever asks for the link can choose.
        user, _, token = key.partition("-")
        return public_url() + reverse("account_reset_password_from_key", args=[user, token])

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:  # An error page would tell a stranger that the address has an account.
            logger.error("A password reset couldn't be mailed: %s", error)


class ResetForm(ResetPasswordForm):
    users: list[Any]

    def clean_email(self) -> str:
        """Someone from the identity provider gets no password, or leaving it wouldn't shut them out."""
        email = super().clean_email()
        # allauth looks only for an address that was stored in lower case.
        known = User.objects.filter(email__iexact=email, is_active=True)
        self.users = [user for user in known if user.has_usable_password()]
        return str(email)


class ActivateForm(ActivateTOTPForm):
    """allauth draws a new secret at each showing, so a reload or another tab would void the one scanned."""

    def __init__(self, *args: Any, user: Any, **kwargs: Any) -> None:
        super(ActivateTOTPForm, self).__init__(*args, **kwargs)
        self.user, self.secret = user, get_totp_secret()


class SecondFactor(DefaultMFAAdapter):
    def encrypt(self, text: str) -> str:
        return encrypt(text)

    def decrypt(self, encrypted_text: str) -> str:
        return decrypt(encrypted_text)

    def can_delete_authenticator(self, authenticator: Any) -> bool:
        return not SignInRule.of(authenticator.user).needs_second_factor


class OpenId(DefaultSocialAccountAdapter):
    """It never joins an account that exists by its name or address, which a provider's users may choose."""

    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        roles = groups.roles_in(sociallogin.account.extra_data)
        if sociallogin.is_existing:
            groups.give(sociallogin.user, roles)
        is_known = sociallogin.is_existing and (
            sociallogin.user.is_superuser or sociallogin.user.workspaces.exists()
        )
        if not (roles or is_known) or sociallogin.state.get("process", "login") != "login":
            messages.error(request, NO_ROLE)
            raise ImmediateHttpResponse(redirect("account_login"))

    def is_open_for_signup(self, request: HttpRequest, sociallogin: Any) -> bool:
        return True

    def save_user(self, request: HttpRequest, sociallogin: Any, form: Any = None) -> Any:
        sociallogin.user.is_staff = True
        user = super().save_user(request, sociallogin, form)
        groups.give(user, groups.roles_in(sociallogin.account.extra_data))
        return user

    def on_authentication_error(
        self,
        request: HttpRequest,
        provider: Any,
        error: Any = None,
        exception: Any = None,
        extra_context: Any = None,
    ) -> None:
        logger.warning("A sign-in through OpenID Connect failed: %s", exception or error)
        messages.error(request, FAILED)
        raise ImmediateHttpResponse(redirect("account_login"))

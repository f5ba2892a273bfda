"""django-allauth. docs/access.md lists the variables."""

from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from config.settings.base import given

CALLPATH_OIDC_URL = given.get("CALLPATH_OIDC_URL", "").rstrip("/")
CALLPATH_OIDC_NAME = given.get("CALLPATH_OIDC_NAME", "single sign-on")
CALLPATH_OIDC_GROUPS_CLAIM = given.get("CALLPATH_OIDC_GROUPS_CLAIM", "groups")
_client = {
    "provider_id": "sso",
    "name": CALLPATH_OIDC_NAME,
    "client_id": given.get("CALLPATH_OIDC_CLIENT_ID", ""),
    "secret": given.get("CALLPATH_OIDC_CLIENT_SECRET", ""),
    "settings": {
        "server_url": CALLPATH_OIDC_URL,
        "oauth_pkce_enabled": True,
        "scope": given.get("CALLPATH_OIDC_SCOPES", "openid profile email").replace(",", " ").split(),
    },
}
# TLS is what vouches for the provider's tokens.
_url = urlsplit(CALLPATH_OIDC_URL)
_is_safe = _url.scheme == "https" or (
    _url.scheme == "http" and _url.hostname in ("localhost", "127.0.0.1", "::1")
)
if CALLPATH_OIDC_URL and not (_is_safe and _client["client_id"]):
    raise ImproperlyConfigured(
        "CALLPATH_OIDC_URL must start with https://, and needs CALLPATH_OIDC_CLIENT_ID."
    )
SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [_client] if CALLPATH_OIDC_URL else []}}
SOCIALACCOUNT_ADAPTER = "calls.sign_in.adapters.OpenId"

ACCOUNT_ADAPTER = "calls.sign_in.adapters.StaffAccounts"
ACCOUNT_FORMS = {"reset_password": "calls.sign_in.adapters.ResetForm"}
ACCOUNT_REAUTHENTICATION_METHODS = ["password", "mfa"]
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = ACCOUNT_UNIQUE_EMAIL = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = "Callpath: "
PASSWORD_RESET_TIMEOUT = 60 * 60

MFA_ADAPTER = "calls.sign_in.adapters.SecondFactor"
MFA_FORMS = {"activate_totp": "calls.sign_in.adapters.ActivateForm"}
MFA_ALLOW_UNVERIFIED_EMAIL = True
MFA_TOTP_ISSUER = "Callpath"
MFA_TOTP_TOLERANCE = 1  # A code that is typed as it changes still counts.

"""Only those of allauth's pages that we use: nobody signs up, or joins accounts together."""

from allauth.account import views as account
from allauth.socialaccount.providers.openid_connect import views as openid
from django.contrib.auth.views import LogoutView
from django.urls import include, path, re_path

from calls.sign_in.views import LogIn, join, only_with

MAIL, PROVIDER = "CALLPATH_SENDS_EMAIL", "CALLPATH_OIDC_URL"

accounts = [
    path("logout/", LogoutView.as_view(next_page="account_login"), name="account_logout"),
    path("inactive/", account.account_inactive, name="account_inactive"),
    path("reauthenticate/", account.reauthenticate, name="account_reauthenticate"),
    path("2fa/", include("allauth.mfa.urls")),
    path("join/<slug:token>/", join, name="join-as-new"),
    path("password/reset/", only_with(MAIL, account.password_reset), name="account_reset_password"),
    path("password/reset/done/", account.password_reset_done, name="account_reset_password_done"),
    path(
        "password/reset/key/done/",
        account.password_reset_from_key_done,
        name="account_reset_password_from_key_done",
    ),
    re_path(
        r"^password/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
        account.password_reset_from_key,
        name="account_reset_password_from_key",
    ),
    path("oidc/<provider_id>/login/", only_with(PROVIDER, openid.login), name="openid_connect_login"),
    path(
        "oidc/<provider_id>/login/callback/",
        only_with(PROVIDER, openid.callback),
        name="openid_connect_callback",
    ),
]
# The first is ahead of the admin's own, which would skip the second factor.
urlpatterns = [
    path("admin/login/", LogIn.as_view(), name="account_login"),
    path("accounts/", include(accounts)),
]

"""What the product is made of. A lower layer reaches a higher one only through a name that stands here."""

INSTALLED_APPS = [
    "flows",
    "calls",
    "calls.campaigns",
    "calls.campaigns.imports",
    "calls.do_not_call",
    "calls.phone",
    "calls.records",
    "calls.reports",
    "calls.review",
    "calls.takeovers",
    "calls.widget",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "calls.sign_in",  # After allauth, whose admin pages it takes away.
    "integrations",
    "integrations.knowledge",
    "integrations.telephony",
    "integrations.webhooks",
    "unfold",
    "unfold.contrib.filters",
    "unfold.contrib.forms",
    "config.admin.LateAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "channels",
    "django_filters",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "config.https.KeepToHttps",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "calls.sign_in.middleware.SignInMiddleware",
    "calls.records.middleware.AccessMiddleware",
    "flows.web.forms.middleware.FormsMiddleware",
]
AUTHENTICATION_BACKENDS = ["flows.web.roles.RoleBackend"]

# Each kind of carrier, and its `integrations.telephony.driver.Driver`.
CALLPATH_CARRIERS = {
    "twilio": "integrations.telephony.twilio.driver.Twilio",
    "asterisk": "integrations.telephony.asterisk.driver.Asterisk",
    "rehearsal": "calls.phone.rehearsal.driver.Rehearsal",
}

# Each provider of speech, and its `integrations.speech.base.SpeechProvider`.
CALLPATH_SPEECH_PROVIDERS = {
    "builtin": "integrations.speech.builtin.provider.BuiltIn",
    "openai": "integrations.speech.openai.provider.OpenAI",
    "deepgram": "integrations.speech.deepgram.provider.Deepgram",
    "elevenlabs": "integrations.speech.elevenlabs.provider.ElevenLabs",
}

# Each is given a flow and its workspace, and warns of what the install lacks for it.
CALLPATH_PUBLISH_CHECKS = [
    "integrations.knowledge.checks.missing_bases",
    "calls.understanding.publish_warnings.warnings",
    "integrations.speech.publish_warnings",
    "calls.phone.publish_warnings.warnings",
]

CALLPATH_WIRING = {
    # Agents know nothing of the tests and the erasures that bear on them.
    "publish": "calls.review.publish_check.publish",
    "erased_examples": "calls.review.erased_examples.ErasedExamples",
    # A call names its campaign and its contact only by their ids.
    "contacts": "calls.campaigns.models.contacts.of_workspace",
    "contact_entry": "calls.campaigns.eligibility.entry_of",
    "ring_back": "calls.campaigns.ring_backs.answer",
    "earlier_answers": "calls.campaigns.earlier_answers.for_call",
    "callback_terms": "calls.campaigns.callbacks.terms_for",
    # A message passes the same lists and rules as a dial.
    "send_message": "calls.phone.messages.send",
    # A call's socket lasts no longer than the login that opened it.
    "logged_in": "calls.takeovers.sessions.user_of",
    # An import is a row, and what reads its file is built on it.
    "who_did": "calls.records.who_did.who_did",
    "read_contacts": "calls.campaigns.imports.loader.fill",
}

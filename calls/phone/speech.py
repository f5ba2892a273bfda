"""Whether a phone call could speak, so that nobody is rung by one that can't."""

from django.conf import settings

from flows.models import Version
from flows.spec import Flow
from integrations.speech import base
from integrations.speech.accounts import NO_ACCOUNTS, Accounts
from integrations.speech.providers import voices_for


def speechless(version: Version) -> str:
    """Why this server couldn't speak on this version. A worker can't tell: it needs no voice of its own."""
    # Most flows can speak with no account, and then a dial makes no query for one.
    if not settings.CALLPATH_TAKES_CALLS or not _lack(version.flow, NO_ACCOUNTS):
        return ""
    why = _lack(version.flow, Accounts.of(version.agent.workspace_id))
    return why and f"The agent couldn't speak to whoever picked up. {why}"


def _lack(flow: Flow, accounts: Accounts) -> str:
    if not base.is_installed():
        return base.NOT_INSTALLED
    found = [voice for language in flow.languages for _, voice in voices_for(flow, language, accounts)]
    return str(found[0]) if all(isinstance(each, base.SpeechFailed) for each in found) else ""

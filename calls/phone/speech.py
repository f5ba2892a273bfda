"""Whether a phone call could speak, so that nobody is rung by one that can't."""

from django.conf import settings

from flows.spec import Flow


def speechless(flow: Flow) -> str:
    """Why no call on this flow could speak; empty unless that is certain.

    It is certain only when this process is the whole install. Otherwise the carrier may reach a server that
    has other packages and settings.
    """
    if not settings.CALLPATH_EMBEDDED_WORKER:
        return ""
    # Here and below, because the package loads the OpenAI SDK and numpy, which most commands never need.
    from integrations.speech.base import NOT_INSTALLED, is_installed

    faults = [_lack(flow, language) for language in flow.languages] if is_installed() else [NOT_INSTALLED]
    return f"The agent couldn't speak to whoever picked up. {faults[0]}" if all(faults) else ""


def _lack(flow: Flow, language: str) -> str:
    from integrations.speech.base import SpeechFailed
    from integrations.speech.providers import voice_for
    from integrations.speech.remote import Server

    try:
        voice = voice_for(flow, language)
    except SpeechFailed as error:
        return str(error)
    server = Server(settings.CALLPATH_SPEECH_BASE_URL, settings.CALLPATH_SPEECH_API_KEY, 0)
    is_keyless = voice.provider == "openai" and server.is_openai and not server.api_key
    return "Speech through OpenAI needs OPENAI_API_KEY." if is_keyless else ""

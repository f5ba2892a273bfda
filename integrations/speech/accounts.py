"""A workspace's accounts with providers of speech, read once so that a call needs no database for them."""

from dataclasses import dataclass, field

from integrations.speech.base import Account


@dataclass(frozen=True)
class Accounts:
    workspace_id: int | None = None
    by_name: dict[str, Account] = field(default_factory=dict)
    listens: str = ""  # the name of the default for that job
    speaks: str = ""

    @classmethod
    def of(cls, workspace_id: int) -> "Accounts":
        # Wording a line needs no settings, and imports this package.
        from integrations.models import Provider

        by_name, defaults = {}, {}
        for row in (row for row in Provider.with_keys(workspace_id) if row.kind != Provider.Kind.LLM):
            by_name[row.name] = Account(row.kind, row.base_url, row.api_key, row.model, row.voice, row.name)
            if row.is_default:
                defaults[row.kind] = row.name
        kinds = Provider.Kind
        return cls(
            workspace_id, by_name, defaults.get(kinds.DEEPGRAM, ""), defaults.get(kinds.ELEVENLABS, "")
        )


NO_ACCOUNTS = Accounts()

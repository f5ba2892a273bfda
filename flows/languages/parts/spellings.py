"""One spelling for words that are written many ways."""

from dataclasses import dataclass

from flows.languages.text import fold


@dataclass(frozen=True, kw_only=True)
class Spellings:
    """A semicolon ends each entry: the usual spelling, in which an underscore is a space, then the others.

    The first of those is in the language's own script. None may be a common word of another language.
    """

    shared: str = ""
    borrowed: str = ""  # Shared too, but the decision model reads them best in English.
    # After that, each reader has words of its own, and takes some for the same: forms of a verb, or synonyms.
    in_answers: str = ""
    in_requests: str = ""

    def usual(self, own: str) -> dict[str, str]:
        """The usual spelling of each folded word, for the reader whose `own` entries these are."""
        alike = _by_variant(own)
        shared = _by_variant(f"{self.shared};{self.borrowed}")
        return {word: alike.get(usual, usual) for word, usual in shared.items()} | alike

    def in_own_script(self, own: str) -> dict[str, str]:
        """By each spelling of the shared words, and of these entries."""
        return {word: words[1] for words in _entries(f"{own};{self.shared}") for word in words}


def _entries(table: str) -> list[list[str]]:
    return [words for entry in table.split(";") if (words := entry.split())]


def _by_variant(table: str) -> dict[str, str]:
    return {fold(word): usual.replace("_", " ") for usual, *others in _entries(table) for word in others}

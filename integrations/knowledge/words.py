"""The words of a text that say what it is about. Passages are stored with theirs."""

from flows.languages import by_language, mixed
from flows.languages.stems import stem
from flows.languages.text import folded, unmarked, words_in

WORDS = by_language(lambda each: each.knowledge)
PATTERNS = mixed(lambda each: each.knowledge)
ROMANISED = "-Latn"
STEM_LETTERS = 6

COMMON = {code: folded(words.common) for code, words in WORDS.items()} | {
    code + ROMANISED: folded(words.common_romanised) for code, words in WORDS.items()
}
ALL_COMMON = frozenset().union(*COMMON.values())


def terms(text: str) -> list[str]:
    """Without case, Latin accents or endings, so that "Deliveries" meets "delivery"."""
    words = (word for word in words_in(unmarked(text)) if word not in ALL_COMMON)
    # A code such as "AX200417" has to match whole.
    return [stem(word)[:STEM_LETTERS] if word.isascii() and word.isalpha() else word for word in words]


def language(text: str) -> str:
    """The one whose common words it has most of. With none, English, unless the script is another."""
    words = words_in(unmarked(text))
    counts = {name: sum(word in common for word in words) for name, common in COMMON.items()}
    for code, known in WORDS.items():
        counts[code] += any(mark in text for mark in known.marks)
    if not any(counts.values()) and not any(word.isascii() for word in words):
        return "other"
    return max(counts, key=counts.__getitem__)

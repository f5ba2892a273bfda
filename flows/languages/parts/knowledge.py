"""The words that help to split a document into passages, and to find the one that answers a question."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class KnowledgeWords:
    # Lists. Passages are stored without these words, so a change needs their documents to be read again.
    common: str
    common_romanised: str = ""  # for a language that is also typed in Latin letters
    marks: str = ""  # punctuation that only this language has

    # Patterns.
    asks_price: str
    gives_price: str  # the starts of words
    faq_labels: str
    page: str = ""  # before a page's number
    out_of: str = ""  # after it
    figures: str = ""  # what stands for one in a table
    titles: str = ""  # their full stop ends no sentence
    leans_back: str  # an answer that starts so means something only after its own question

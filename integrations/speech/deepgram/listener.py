"""A call's listener. It keeps one socket, and sends sound only during the caller's turns."""

import asyncio
from collections.abc import Callable, Iterable
from urllib.parse import quote, urlencode

from integrations.speech.base import Account, Hint, Listener, Session, clean
from integrations.speech.deepgram.stream import DeepgramStream
from integrations.speech.deepgram.turns import DeepgramTurn, FluxTurn

MOST_TERMS, MOST_TOKENS = 100, 450  # Past 500 tokens, Deepgram refuses the stream or falls silent.


class DeepgramListener(Listener):
    def __init__(
        self, account: Account, kind: type[DeepgramTurn], query: list[tuple[str, str]], term_key: str
    ) -> None:
        self._account, self._kind, self._query, self._term_key = account, kind, query, term_key
        self.follows_turns = kind is FluxTurn
        self._streams: list[DeepgramStream] = []  # The last is the one in use.
        self._terms: list[str] = []
        self._turn: DeepgramTurn | None = None

    @property
    def used(self) -> float:
        return sum(stream.billed for stream in self._streams)

    async def load(self) -> None:
        stream = self._streams[-1] if self._is_open else self._open(self._fit(()))
        await stream.settled.wait()
        if stream.failure:
            raise stream.failure

    def listen(self, hint: Hint, pace: Callable[[], float]) -> Session:
        if self._turn:
            self._turn.drop()
        terms = self._fit(hint.choices)
        lacks_terms = not set(terms) & set(map(clean, hint.choices)) <= set(self._terms)
        # What is left of a dropped turn must not become the start of this one. And Nova can't be given other
        # terms on its regional hosts.
        is_stale = (self._turn and not self._turn.is_settled) or (lacks_terms and not self.follows_turns)
        if is_stale or not self._is_open:
            self._open(terms)
        elif lacks_terms:
            self._terms = terms
            self._streams[-1].command("Configure", keyterms=terms)
        self._turn = self._kind(self._streams[-1])
        return self._turn

    async def close(self) -> None:
        if self._turn:
            self._turn.drop()
        if self._streams:
            self._streams[-1].task.cancel()
            await asyncio.wait([stream.task for stream in self._streams])

    @property
    def _is_open(self) -> bool:
        return bool(self._streams) and not (self._streams[-1].failure or self._streams[-1].task.done())

    def _open(self, terms: list[str]) -> DeepgramStream:
        if self._streams:
            self._streams[-1].task.cancel()
        # The older models read what follows a colon as a weight.
        named = [(self._term_key, t.replace(":", " ") if self._term_key == "keywords" else t) for t in terms]
        path = f"{self._kind.path}?{urlencode(self._query + named, quote_via=quote)}"
        self._terms, self._turn = terms, None
        self._streams.append(DeepgramStream(self._account, path, self._kind.keep_alive))
        return self._streams[-1]

    def _fit(self, choices: Iterable[str]) -> list[str]:
        """As many as Deepgram takes: the step's choices, the flow's terms, then other steps' choices."""
        kept: list[str] = []
        room = MOST_TOKENS
        for term in dict.fromkeys(map(clean, (*choices, *self.key_terms, *self.all_choices))):
            tokens = 1 + len(term.encode()) // 2  # Its tokenizer isn't public, so this errs high.
            if term and tokens <= room and len(kept) < MOST_TERMS:
                kept.append(term)
                room -= tokens
        return kept

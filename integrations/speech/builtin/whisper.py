"""The built-in listener.

Whisper was trained on 30 s windows. Encoding one takes most of a second, and given a shorter one it repeats
itself. So only the speech is encoded, and the rest of the window is an encoding of silence, made once.
"""

import asyncio
import re
import threading
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer

from flows.languages import base_language, by_language
from flows.languages.text import words_in
from integrations.speech.audio import LISTENING_RATE, Sound
from integrations.speech.base import NOT_INSTALLED, Hint, SpeechFailed, Urgency
from integrations.speech.builtin import whisper_files
from integrations.speech.builtin.workers import JOBS_AT_ONCE, THREADS_PER_JOB, Workers
from integrations.speech.clips import ClipListener, recites

NAME = re.compile(r"(?:openai/)?(?:whisper-)?((?:tiny|base|small|medium)(?:\.en)?|large-v3(?:-turbo)?)")
WINDOW = 30 * LISTENING_RATE
MARGIN = 2 * LISTENING_RATE
DOUBTFUL = -1.0  # a transcript's mean log-probability
NO_SPEECH = 0.65
TERM_TOKENS = 60  # Each adds to the time of every turn.
# `base` does well in these. For the rest, Hindi among them, it takes `small`.
EASY_LANGUAGES = {"en", "es", "fr", "de", "it", "pt"}

SPEECH = by_language(lambda language: language.speech)

_workers = Workers("listening")
_loading = threading.Lock()


def size_of(name: str) -> str:
    if not (found := NAME.fullmatch(name)):
        raise SpeechFailed(f'"{name}" isn\'t a Whisper model. Try base.en, base, small or large-v3-turbo.')
    return found[1]


def model_for(languages: tuple[str, ...]) -> str:
    codes = set(map(base_language, languages))
    return "base.en" if codes == {"en"} else "base" if codes <= EASY_LANGUAGES else "small"


class WhisperListener(ClipListener):
    def __init__(self, name: str, languages: tuple[str, ...]) -> None:
        self.name = size_of(name or model_for(languages))
        self.languages = tuple(dict.fromkeys(map(base_language, languages)))
        if self.name.endswith(".en") and self.languages != ("en",):
            raise SpeechFailed(f"Whisper {self.name} hears only English. Use {self.name[:-3]} for this flow.")
        self._model: Whisper | None = None

    def fetch(self) -> None:
        load(self.name)

    async def load(self) -> None:
        self._model = self._model or await asyncio.to_thread(load, self.name)

    async def hear(self, sound: Sound, hint: Hint, urgency: Urgency = Urgency.NOW) -> str:
        await self.load()
        model = self._model
        assert model
        return await _workers.run(urgency, lambda: model.hear(sound, hint, self.languages))


class Decoded(NamedTuple):
    text: str
    score: float
    no_speech: float

    @property
    def is_noise(self) -> bool:
        is_unlikely = self.no_speech > NO_SPEECH and self.score < DOUBTFUL * 0.8
        return is_unlikely or not re.search(r"\w", self.text)


class Whisper:
    def __init__(self, folder: Path) -> None:
        import ctranslate2
        from faster_whisper.feature_extractor import FeatureExtractor

        self._view = ctranslate2.StorageView.from_array
        self._whisper = ctranslate2.models.Whisper(
            str(folder), compute_type="int8", intra_threads=THREADS_PER_JOB, inter_threads=JOBS_AT_ONCE
        )
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._features = FeatureExtractor(feature_size=self._whisper.n_mels)
        self._silence = self._encode(np.zeros(WINDOW, np.float32))

    def hear(self, sound: Sound, hint: Hint, languages: tuple[str, ...]) -> str:
        samples = sound.at(LISTENING_RATE).samples
        windows = np.array_split(samples, len(samples) // WINDOW + 1)
        return " ".join(filter(None, (self._hear(window, hint, languages) for window in windows)))

    def _hear(self, samples: np.ndarray, hint: Hint, languages: tuple[str, ...]) -> str:
        seconds = len(samples) / LISTENING_RATE
        loudest = float(np.abs(samples).max(initial=0))
        if loudest < 1e-3:
            return ""
        speech = self._encode(np.pad(samples * (0.5 / loudest), (0, MARGIN))[:WINDOW])
        rest = self._silence[:, speech.shape[1] :][:, ::-2]  # Half of it does as well, and is quicker.
        window = np.ascontiguousarray(np.concatenate([speech, rest], axis=1))
        encoded = self._view(window)
        current, language = base_language(hint.language), self._language(encoded, hint, languages, seconds)
        found = self._decode(encoded, self._prompt(hint, language), seconds)
        if found.score < DOUBTFUL * 0.7 and language != current:
            # An accent can pass for another language.
            again = self._decode(encoded, self._prompt(hint, current), seconds)
            found, language = (again, current) if again.score > found.score else (found, language)
        if set(words_in(found.text)) & set(words_in(" ".join(hint.terms))):
            # A term may mend the spelling of words, but never make words of a noise.
            unled = self._decode(encoded, self._prompt(replace(hint, terms=()), language), seconds)
            found = unled if unled.is_noise or recites(found.text, hint.terms) else found
        if found.score < DOUBTFUL and (hint.expects or hint.terms):
            # Led by the prompt, it would make an answer out of a cough.
            found = self._decode(encoded, self._prompt(Hint(), language), seconds)
        return "" if found.is_noise else found.text

    def _decode(self, encoded: Any, prompt: list[int], seconds: float) -> Decoded:
        # Scripts other than Latin take many tokens. The library allows half of `max_length` to be new.
        most = min(224, len(prompt) + 8 + int(seconds * (24 if self._whisper.is_multilingual else 8)))
        result = self._whisper.generate(
            encoded,
            [prompt],
            beam_size=1,
            max_length=2 * most,
            return_scores=True,
            return_no_speech_prob=True,
        )[0]
        tokens = [token for token in result.sequences_ids[0] if token < self._id("endoftext")]
        text = without_echoes(
            self._tokenizer.decode(tokens).strip(), seconds, endless=len(tokens) >= most - 1
        )
        return Decoded(text, result.scores[0], result.no_speech_prob)

    def _id(self, name: str) -> Any:
        return self._tokenizer.token_to_id(f"<|{name}|>")

    def _encode(self, samples: np.ndarray) -> np.ndarray:
        features = np.ascontiguousarray(self._features(samples, padding=0)[None])
        return np.array(self._whisper.encode(self._view(features)))

    def _language(self, encoded: Any, hint: Hint, languages: tuple[str, ...], seconds: float) -> str:
        """The call's language, unless a whole sentence is clearly in another of the flow's."""
        current = base_language(hint.language)
        if len(languages) < 2 or seconds < 1.5 or not self._whisper.is_multilingual:
            return current
        chances = {token[2:-2]: chance for token, chance in self._whisper.detect_language(encoded)[0]}
        for code, speech in SPEECH.items():
            if speech.heard_as and speech.heard_as not in languages:
                chances[code] += chances[speech.heard_as]
        return max(languages, key=lambda code: chances.get(code, 0) * (3 if code == current else 1))

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(f" {text[:600]}".replace("<|", ""), add_special_tokens=False).ids)

    def _prompt(self, hint: Hint, language: str) -> list[int]:
        known = SPEECH[language].prompts if language in SPEECH else {}
        before = (
            f"{', '.join(hint.choices)}."
            if hint.choices
            else known.get(hint.expects or "") or known.get("text")
        )
        prompt = [self._id("startoftranscript")]
        # The step's own prompt goes last, since Whisper carries on in the manner of the end.
        terms = self._tokens(f"{', '.join(hint.terms)}.")[:TERM_TOKENS] if hint.terms else []
        if earlier := terms + (self._tokens(before)[:100] if before else []):
            prompt = [self._id("startofprev"), *earlier, *prompt]
        if self._whisper.is_multilingual:
            if self._id(language) is None:
                raise SpeechFailed(f'Whisper doesn\'t know the language "{language}".')
            prompt += [self._id(language), self._id("transcribe")]
        return [*prompt, self._id("notimestamps")]


def without_echoes(text: str, seconds: float, *, endless: bool) -> str:
    """Whisper may repeat itself until it is stopped, or write a sentence more often than it could be said."""
    if endless:
        return re.sub(r"(?<!\S)(\S.{0,60}?\s)\1{2,}.{0,62}$", r"\1", text, count=1).strip()
    found = re.fullmatch(r"(.+?[.?!।])(?: \1)+", text)
    return found[1] if found and len(text.split()) > (seconds - 0.55) / 0.3 else text


def load(size: str) -> Whisper:
    try:
        # Outside the lock, so that one model's download holds up no call on another.
        folder = whisper_files.prepare(f"openai/whisper-{size}")
        with _loading:
            return _open(folder)
    except ImportError as error:
        raise SpeechFailed(NOT_INSTALLED) from error
    except Exception as error:  # The libraries that read these files raise bare exceptions.
        raise SpeechFailed(f"Couldn't load Whisper {size}. {error}") from error


_open = cache(Whisper)

from flows.languages import base_language
from integrations.speech.base import Listener, SpeechFailed
from integrations.speech.deepgram.listener import DeepgramListener
from integrations.speech.deepgram.turns import FluxTurn, NovaTurn
from integrations.speech.hosted import Hosted

# Those that both Flux and Nova follow within one stream.
MIXED = {"en", "es", "fr", "de", "hi", "ru", "pt", "ja", "it", "nl"}
ACCENTS = {"en-US", "en-AU", "en-GB", "en-IN", "en-NZ", "es-419", "fr-CA", "pt-BR", "pt-PT", "de-CH", "nl-BE"}


class Deepgram(Hosted):
    title, usual_url = "Deepgram", "https://api.deepgram.com"

    def listener(self, model: str, languages: tuple[str, ...]) -> Listener:
        codes = list(dict.fromkeys(map(base_language, languages)))
        suited = "flux-general-en" if codes == ["en"] else "flux-general-multi"
        usual = self.login.model or (suited if set(codes) <= MIXED else "nova-3")
        model = model or (suited if usual == "flux-general-en" else usual)
        if model.startswith("flux") and model.endswith("-en") and codes != ["en"]:
            raise SpeechFailed(f"Deepgram's {model} hears only English. Use flux-general-multi or nova-3.")

        query = [
            ("model", model),
            ("encoding", "linear16"),
            ("sample_rate", "16000"),
            ("mip_opt_out", "true"),
        ]
        if model.startswith("flux"):
            query += [("eager_eot_threshold", "0.5"), ("eot_threshold", "0.8")]
            query += [("language_hint", code) for code in codes if model.endswith("-multi")]
            return DeepgramListener(self.login, FluxTurn, query, "keyterm")

        if len(codes) > 1 and (others := sorted(set(codes) - MIXED)):
            raise SpeechFailed(
                f'Deepgram can\'t follow "{others[0]}" in a call that has other languages too. '
                "Give the flow one language, or name another provider for listening."
            )
        language = "multi" if len(codes) > 1 else languages[0] if languages[0] in ACCENTS else codes[0]
        # No smart_format: it holds back a number that may go on, and writes dates in one country's order.
        query += [("language", language), ("punctuate", "true"), ("interim_results", "true")]
        query += [("endpointing", "300"), ("utterance_end_ms", "1000")]
        is_older = model.startswith(("nova-2", "enhanced", "base")) or model == "nova"
        return DeepgramListener(self.login, NovaTurn, query, "keywords" if is_older else "keyterm")

"""Times a reply as it comes. It runs in the peers' venvs too."""

import time


class ReplyClock:
    def __init__(self) -> None:
        self.began, self.first, self.sentence, self.text = time.perf_counter(), 0.0, 0.0, ""

    def add(self, text: str) -> None:
        ms = (time.perf_counter() - self.began) * 1000
        self.text += text
        self.first = self.first or (ms if text.strip() else 0)
        self.sentence = self.sentence or (ms if "." in text else 0)

    def result(self) -> tuple[float, float, str]:
        return self.first, self.sentence, self.text

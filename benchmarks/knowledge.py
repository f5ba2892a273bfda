"""How well passages are judged, and how long a search of 10,000 takes: python -m benchmarks.knowledge

With --fit, it prints the weights of the second look, for integrations/knowledge/relevance.py.
"""

import json
import os
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from integrations.knowledge import relevance
from integrations.knowledge.index import Index, term_codes
from integrations.knowledge.passages import JUDGED, best
from integrations.knowledge.splitter import split
from integrations.local.embedding import embed

# Model-written and model-labelled. `answer` is the passage that answers a question, or null.
TOPICS = [
    json.loads(line) for line in (Path(__file__).parent / "data/knowledge.jsonl").read_bytes().splitlines()
]
FILES, PASSAGES_A_FILE = 20, 500


def judge(use: str, wrong: Callable[[str], Any] = str) -> Counter[str]:
    tally: Counter[str] = Counter()
    for topic in (topic for topic in TOPICS if topic["use"] == use):
        for question in topic["questions"]:
            found, answer = best(topic["passages"], question["ask"]), question["answer"]
            right = (
                found is not None and answer is not None and found.text in split(topic["passages"][answer])
            )
            tally.update(asked=1, answerable=answer is not None, right=right, wrong=bool(found) and not right)
            if found and not right:
                wrong(f"  wrong: {question['ask']} -> {found.text}")
    return tally


def fit() -> np.ndarray:
    """A logistic regression, on the questions of the `fit` topics that the first look leaves unanswered."""
    rows, rights = [], []
    for topic in (topic for topic in TOPICS if topic["use"] == "fit"):
        texts = [passage for text in topic["passages"] for passage in split(text)]
        index = Index(embed(texts), [term_codes(text) for text in texts])
        for ask, answer in ((each["ask"], each["answer"]) for each in topic["questions"]):
            places, cosines, _ = zip(*index.nearest(ask, embed([ask])[0], JUDGED), strict=True)
            near = [texts[place] for place in places]
            if max(relevance.margins(ask, near, cosines)) < 0 and (found := relevance.evidence(ask, near)):
                rows.append(found[1])
                rights.append(answer is not None and near[found[0]] in split(topic["passages"][answer]))
    facts, weights, ridge = np.array(rows), np.zeros(len(rows[0])), 0.03
    for _ in range(20):
        chances = 1 / (1 + np.exp(-facts @ weights))
        curve = facts.T * (chances * (1 - chances)) @ facts + ridge * np.eye(len(weights))
        weights -= np.linalg.solve(curve, facts.T @ (chances - rights) + ridge * weights)
    return weights.round(2)


def fill_base() -> Any:
    """500 passages of two or three facts are embedded, and stored in each of 20 files."""
    from flows.models import Workspace
    from integrations.knowledge.embedder import prepare
    from integrations.knowledge.models import Passage

    chance = random.Random(1)
    facts = [passage for topic in TOPICS for passage in topic["passages"] if passage.isascii()]
    texts = [
        " ".join(" ".join(chance.sample(facts, chance.choice([2, 3]))).split())
        for _ in range(PASSAGES_A_FILE)
    ]
    began = time.perf_counter()
    vectors = [vector for vector, _ in prepare(texts)]
    print(f"Indexing: {len(texts) / (time.perf_counter() - began):.0f} passages a second")

    base = Workspace.default().knowledge_bases.create(name="Benchmark")
    for number in range(FILES):
        document = base.documents.create(name=f"{number}.txt", status="ready", passage_count=len(texts))
        worded = [f"Branch B{number}: {text}" for text in texts]
        Passage.objects.bulk_create(
            Passage(
                document=document,
                position=at,
                text=text,
                vector=vectors[at],
                terms=term_codes(text).tobytes(),
            )
            for at, text in enumerate(worded)
        )
    return base


def time_search() -> None:
    from integrations.knowledge.search import search

    def ms(work: Callable[..., Any], *arguments: Any) -> float:
        began = time.perf_counter()
        work(*arguments)
        return (time.perf_counter() - began) * 1000

    base = fill_base()
    print(
        f"First search, which loads the base: {ms(search, base.workspace_id, [base.name], 'parking'):.0f} ms"
    )
    asked = [q["ask"] for topic in TOPICS for q in topic["questions"] if q["language"] == "en"]
    began = time.process_time()
    for query in asked:
        search(base.workspace_id, [base.name], query)
    print(f"Processor time a search, all threads: {(time.process_time() - began) * 1000 / len(asked):.1f} ms")
    pairs = [(ms(search, base.workspace_id, [base.name], query), ms(embed, [query])) for query in asked]
    searches, embeddings = zip(*pairs, strict=True)
    median, slow = statistics.median(searches), statistics.quantiles(searches, n=20)[-1]
    print(
        f"Search of {FILES * PASSAGES_A_FILE:,} passages, {len(asked)} queries: median {median:.1f} ms, "
        f"95th percentile {slow:.1f} ms; {median / statistics.median(embeddings):.1f} times the embedding"
    )


def main() -> None:
    import django
    from django.core.management import call_command

    if "--fit" in sys.argv:
        return print(fit().tolist())
    for use in ("fit", "report"):
        tally = judge(use, print)
        print(
            f"Judging, {use} topics: {tally['right']} of {tally['answerable']} answerable ones answered; "
            f"{tally['wrong']} wrong passages in {tally['asked']} questions"
        )
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(CALLPATH_HOME=home, DJANGO_SETTINGS_MODULE="config.settings", DATABASE_URL="")
        django.setup()
        call_command("migrate", verbosity=0)
        time_search()


if __name__ == "__main__":
    main()

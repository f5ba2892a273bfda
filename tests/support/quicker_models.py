"""The real text models, for less of the processor. Their results are the same."""

from functools import cache

from onnxruntime import InferenceSession

from integrations.local import encoder

_run = InferenceSession.run


@cache
def _results_of(session):
    return {}


def run(session, outputs, feed, *options):
    """Many scenarios open with the same words, so each batch is read once."""
    if set(feed) != {"ids", "mask"}:
        return _run(session, outputs, feed, *options)
    results, batch = _results_of(session), (feed["ids"].shape, feed["ids"].tobytes(), feed["mask"].tobytes())
    if batch not in results:
        results[batch] = _run(session, outputs, feed, *options)
    return [rows.copy() for rows in results[batch]]


def install():
    InferenceSession.run = run
    encoder.THREADS = 1  # The other cores are running other tests.

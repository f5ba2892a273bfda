import pytest
from django.utils import timezone

from integrations.knowledge import embedder, indexer, uploads
from integrations.knowledge.models import Document, KnowledgeBase, Passage
from integrations.knowledge.search import search
from integrations.knowledge.tasks import clear_passages, index_documents
from tests.integrations.knowledge.files import FAQ

ROOMS = [f"Room R{number} has {number % 4 + 1} beds." for number in range(100, 140)]


def texts(base, query):
    return [found.text for found in search(base.workspace_id, [base.name], query)]


def test_a_search_gives_the_answer_first_with_its_source(faq, base):
    first, *rest = search(base.workspace_id, ["shop", "absent"], "when will my order arrive?")
    assert (first.text, first.source, first.base, first.matches) == (FAQ[0], "faq.md", "Shop", True)
    assert not any(found.matches for found in rest)
    assert not any(found.matches for found in search(base.workspace_id, ["Shop"], "who won the match?"))


def test_a_search_stays_in_its_workspace_and_its_bases(faq, base, outsider):
    KnowledgeBase.objects.create(workspace=base.workspace, name="Other")
    assert search(outsider.workspace.pk, ["Shop"], "delivery") == []
    assert search(base.workspace_id, ["Other"], "delivery") == []


def test_indexing_resumes_after_a_crash_and_a_code_is_found_by_its_letters(base):
    uploads.add(base, uploads.ReadFile("rooms.txt", ROOMS))

    def die_on_the_second_batch(batch):
        return embedder.prepare(batch) if batch[0] == ROOMS[0] else 1 / 0

    dead = indexer.claim()
    with pytest.raises(ZeroDivisionError):
        indexer.index(dead, die_on_the_second_batch, lambda: False)
    index_documents()
    assert (Document.objects.get().progress, texts(base, "R137")) == (80, [])

    Document.objects.update(lease_until=timezone.now())
    index_documents()
    indexer.index(dead, embedder.prepare, lambda: False)  # Had it only stalled, it writes nothing more.
    assert (Document.objects.get().status, Passage.objects.count()) == ("ready", 40)
    assert texts(base, "R137")[0] == ROOMS[37]


def test_a_document_that_keeps_killing_its_worker_fails(base):
    uploads.add(base, uploads.ReadFile("faq.md", FAQ))
    for _ in range(indexer.MAX_STALLS):
        indexer.claim()
        Document.objects.update(lease_until=timezone.now())
    index_documents()
    assert Document.objects.get().error == indexer.STALLED


def test_a_stopping_worker_hands_the_document_back(base):
    document = uploads.add(base, uploads.ReadFile("faq.md", FAQ))
    indexer.index(indexer.claim(), embedder.prepare, lambda: True)
    assert indexer.claim() == document


def test_a_file_answers_until_its_replacement_is_ready(faq, base):
    uploads.add(base, uploads.ReadFile("faq.md", ["Orders arrive the next day."]))
    assert texts(base, "when do orders arrive?")[0] == FAQ[0]
    index_documents()
    assert texts(base, "when do orders arrive?") == ["Orders arrive the next day."]
    clear_passages()
    assert (Document.objects.count(), Passage.objects.count()) == (1, 1)


def test_the_embedded_workers_child_says_when_it_has_no_model_and_can_try_again(
    base, settings, monkeypatch, tmp_path
):
    settings.CALLPATH_EMBEDDED_WORKER = True
    document = uploads.add(base, uploads.ReadFile("faq.md", FAQ))
    with monkeypatch.context() as patch:
        patch.setenv("CALLPATH_MODELS_DIR", str(tmp_path))
        index_documents()
    assert "CALLPATH_MODELS_DIR is set" in Document.objects.get().error
    assert uploads.retry(document)
    index_documents()
    assert texts(base, "when will my order arrive?")[0] == FAQ[0]


def test_publish_warns_of_a_base_that_is_missing_or_empty(faq, workspace, make_agent):
    KnowledgeBase.objects.create(workspace=workspace, name="Bare")
    step = {"id": "talk", "kind": "reply", "instructions": "Help.", "knowledge": ["Shopp"]}
    agent = make_agent({"format": 1, "name": "A", "knowledge": ["shop", "Bare"], "steps": [step]})
    warnings = [str(found) for found in agent.install_warnings(agent.published.flow)]
    assert [warning for warning in warnings if "knowledge base" in warning] == [
        'The knowledge base "Bare" has no files to answer from.',
        'Step talk: There is no knowledge base named "Shopp". Add it under Knowledge.',
    ]

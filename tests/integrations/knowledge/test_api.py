from django.core.files.uploadedfile import SimpleUploadedFile

from integrations.knowledge.models import KnowledgeBase
from integrations.knowledge.tasks import index_documents
from tests.integrations.knowledge.files import FAQ, pdf, word

BASES = "/api/v1/knowledge/"


def test_a_client_fills_searches_and_empties_a_base(api):
    made = api.post(
        BASES, {"name": "Shop", "file": SimpleUploadedFile("faq.docx", word())}, format="multipart"
    )
    assert (made.status_code, made.data["documents"][0]["status"]) == (201, "queued")
    url = f"{BASES}{made.data['id']}/"
    note = api.post(f"{url}documents/", {"name": "Parking", "text": "Parking is free."})
    assert (note.status_code, note.data["name"], note.data["passages"]) == (201, "Parking", 1)
    index_documents()
    assert [(d["status"], d["progress"]) for d in api.get(f"{url}documents/").data["results"]] == [
        ("ready", 100)
    ] * 2

    [found] = api.get(f"{url}search/", {"query": "when will it arrive?", "limit": 1}).data["results"]
    assert (found["text"], found["source"], found["matches"]) == (FAQ[0], "faq.docx", True)
    assert api.delete(f"{url}documents/{note.data['id']}/").status_code == 204
    assert "Parking" not in api.get(f"{url}search/", {"query": "is parking free?"}).text
    assert api.delete(url).status_code == 204


def test_an_unreadable_file_is_refused_and_leaves_nothing(api):
    answer = api.post(
        BASES, {"name": "Shop", "file": SimpleUploadedFile("scan.pdf", pdf(None))}, format="multipart"
    )
    assert answer.status_code == 400
    assert "scanned" in answer.data["file"][0]
    assert not KnowledgeBase.objects.exists()


def test_other_mistakes_name_their_cause(api, base):
    url = f"{BASES}{base.pk}/"
    assert "already a knowledge base" in api.post(BASES, {"name": "SHOP"}).data["name"][0]
    assert api.patch(url, {"name": "SHOP"}).status_code == 200
    assert "Send a `file`" in api.post(f"{url}documents/", {"text": "Hello."}).text
    assert (
        "empty"
        in api.post(f"{url}documents/", {"file": SimpleUploadedFile("a.txt", b"")}, format="multipart").text
    )
    assert "required" in api.get(f"{url}search/").data["query"][0]
    assert api.get(f"{BASES}nonsense/documents/").status_code == 404


def test_another_workspaces_key_sees_nothing(outsider, faq, base):
    assert outsider.api.get(BASES).data["results"] == []
    for route in ("", "documents/", f"documents/{faq.pk}/", "search/?query=delivery"):
        assert outsider.api.get(f"{BASES}{base.pk}/{route}").status_code == 404
    assert outsider.api.post(f"{BASES}{base.pk}/documents/", {"name": "a", "text": "Hi."}).status_code == 404
    assert outsider.api.post(BASES, {"name": "Shop"}).status_code == 201

"""Adding files to a knowledge base, from the admin or the API."""

from dataclasses import dataclass

from django.core.files.uploadedfile import UploadedFile

from flows.base.jobs import nudge
from integrations.knowledge import file_reader
from integrations.knowledge.models import Document, KnowledgeBase
from integrations.knowledge.tasks import index_documents


@dataclass(frozen=True)
class ReadFile:
    name: str
    passages: list[str]


def read(file: UploadedFile) -> ReadFile:
    """Raises Unreadable. It can take seconds, so call it outside any transaction."""
    name = file.name or ""
    file_reader.check_file(name, file.size or 0)
    return ReadFile(name, file_reader.read(name, file.read()))


def add(base: KnowledgeBase, upload: ReadFile) -> Document:
    """A file of the same name goes on answering until this one is ready, and is then removed."""
    document = base.documents.create(
        name=upload.name, texts=upload.passages, passage_count=len(upload.passages)
    )
    nudge(index_documents)
    return document


def retry(document: Document) -> bool:
    failed = Document.objects.filter(pk=document.pk, status=Document.Status.FAILED)
    queued = failed.update(status=Document.Status.QUEUED, error="", stalls=0)
    nudge(index_documents)
    return bool(queued)

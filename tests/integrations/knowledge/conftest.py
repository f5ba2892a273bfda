import pytest

from integrations.knowledge import uploads
from integrations.knowledge.models import KnowledgeBase
from integrations.knowledge.tasks import index_documents
from tests.integrations.knowledge.files import FAQ


@pytest.fixture
def base(workspace):
    return KnowledgeBase.objects.create(workspace=workspace, name="Shop")


@pytest.fixture
def faq(base):
    document = uploads.add(base, uploads.ReadFile("faq.md", FAQ))
    index_documents()
    return document

import pytest
from asgiref.sync import async_to_sync

from calls.scenarios.format import Scenario
from calls.scenarios.player import play
from calls.understanding.mind import Mind
from flows.spec import load
from integrations.knowledge import uploads
from integrations.knowledge.models import KnowledgeBase
from integrations.knowledge.tasks import index_documents
from tests.flows.spec.build import ai, flow, step

pytestmark = pytest.mark.django_db(transaction=True)

DONE = ai(condition="The caller needs nothing else.")
POLICY = "Our returns policy: you can return any item within 30 days."


@pytest.mark.parametrize("opening", ["speak", "wait"])
@pytest.mark.parametrize("question", ["What is your returns policy?", "what's your returns policy"])
@pytest.mark.parametrize("paths", [[], [DONE], [DONE, ai(condition="The caller wants to book a table.")]])
def test_a_question_that_no_path_takes_is_answered(workspace, opening, question, paths):
    base = KnowledgeBase.objects.create(workspace=workspace, name="Shop")
    uploads.add(base, uploads.ReadFile("faq.md", [POLICY]))
    index_documents()
    more = step("line", *paths, line="Anything else?")
    agent = load(flow(more, knowledge=["Shop"], requests=["question"], opening=opening))
    turns = [{"connect": True}, {"say": question}]
    scenario = Scenario.model_validate({"name": "Returns", "channel": "chat", "turns": turns})

    result = async_to_sync(play)(agent, scenario, Mind.for_workspace(workspace))

    assert result.turns[-1]["said"] == [POLICY, "Anything else?"]

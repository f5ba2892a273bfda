"""Language models on OpenAI, or on any server that speaks its protocol."""

from integrations.llm.chat import Completion, FunctionCall, NotStreamed, complete, complete_early, stream
from integrations.llm.decisions import Picked, Question, decide
from integrations.llm.logprobs import Logprob, chances_of
from integrations.llm.parameters import Llm
from integrations.llm.servers import ModelFailed, Server, connect
from integrations.llm.wire import Usage

__all__ = [
    "Completion", "FunctionCall", "Llm", "Logprob", "ModelFailed", "NotStreamed", "Picked", "Question",
    "Server", "Usage", "chances_of", "complete", "complete_early", "connect", "decide", "stream",
]  # fmt: skip

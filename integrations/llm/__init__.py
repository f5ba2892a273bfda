"""Language models on OpenAI, or on any server that speaks its protocol."""

from integrations.llm.chat import Completion, ToolCall, complete, stream
from integrations.llm.decisions import Question, Verdict, decide
from integrations.llm.logprobs import Token, chances_of
from integrations.llm.parameters import Llm
from integrations.llm.servers import ModelFailed, Server, connect
from integrations.llm.wire import Usage

__all__ = [
    "Completion", "Llm", "ModelFailed", "Question", "Server", "Token", "ToolCall", "Usage", "Verdict",
    "chances_of", "complete", "connect", "decide", "stream",
]  # fmt: skip

from calls.models.analysis import Analysis
from calls.models.calls import Call, CallInput, InboxItem
from calls.models.do_not_call import DoNotCall
from calls.models.recordings import OpenRecording, Silence
from calls.models.takeovers import InboxRule, Presence, Takeover
from calls.models.timeline import Decision, Note, ToolCall, Utterance

__all__ = [
    "Analysis",
    "Call",
    "CallInput",
    "Decision",
    "DoNotCall",
    "InboxItem",
    "InboxRule",
    "Note",
    "OpenRecording",
    "Presence",
    "Silence",
    "Takeover",
    "ToolCall",
    "Utterance",
]

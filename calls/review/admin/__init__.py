from calls.admin.calls import CallAdmin
from calls.review.admin import queue  # noqa: F401

CallAdmin.change_form_template = "review/call.html"

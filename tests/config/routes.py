"""Every route, and who may use it. A new route fails test_every_route.py until it is listed here.

Roles go by their first letter: viewer, reviewer, editor, campaign manager, support, admin.
"" is superusers alone.
"""

ALL = "vrecsa"
READS = None  # in place of the writers: it changes nothing, whoever posts to it

# Open to anyone, or guarded by something other than a role. The answer to a GET from nobody.
PUBLIC = {
    "": 302,
    "healthz": 200,
    "readyz": (200, 503),
    "metrics": 404,
    "flow-schema": 200,
    "login": 200,
    "account_login": 200,
    "account_logout": 405,
    **dict.fromkeys(
        ["account_inactive", "account_reset_password_done", "account_reset_password_from_key"], 200
    ),
    "account_reset_password_from_key_done": 200,
    **dict.fromkeys(
        ["account_reset_password", "join-as-new", "openid_connect_login", "openid_connect_callback"], 404
    ),
    # One's own second factor, which asks for a login.
    **dict.fromkeys(["account_reauthenticate", "mfa_index", "mfa_authenticate", "mfa_reauthenticate"], 302),
    **{f"mfa_{verb}_totp": 302 for verb in ("activate", "deactivate")},
    **{f"mfa_{verb}_recovery_codes": 302 for verb in ("view", "generate", "download")},
    "api/v1/": 302,
    "api-schema": 200,
    "api-docs": 200,
    "^api/": 404,
    "widget-calls": 405,
    "demo-shop/orders/<number>": 200,
    "demo-shop/orders/<number>/address": 405,
    "demo-shop/orders/<number>/cancel": 405,
    "demo-shop/demos": 405,
    "demo-shop/plans": 405,
    "demo-shop/tables": 405,
    "demo-shop/clinic/patients": 200,
    "demo-shop/clinic/slots": 200,
    "demo-shop/clinic/appointments": 405,
    "phone/<uuid:carrier_id>/<slug:event>/": (404, 405),
    "phone/<uuid:carrier_id>/<slug:event>/<uuid:call_id>/": (404, 405),
}

# Django's and Unfold's own, which every member of staff may ask for. None may show another's rows.
STAFF = ["logout", "password_change", "password_change_done", "autocomplete", "jsi18n", "search", "app_list"]
STAFF += ["join", "view_on_site", "admin/(?P<url>.*)$"]

# A model's usual pages: who may view, add, change and delete.
MODELS = {
    "auth_user": ("", "", "", ""),
    "flows_workspace": ("", "", "", ""),
    "flows_membership": ("a", "a", "a", "a"),
    "flows_invitation": ("a", "a", "", "a"),
    "flows_apikey": ("a", "a", "a", "a"),
    "flows_agent": (ALL, "ea", READS, "ea"),
    "flows_sop": (ALL, "", "ea", ""),
    "calls_call": (ALL, "", "", ""),
    "calls_inboxrule": (ALL, "", "a", ""),
    "calls_donotcall": (ALL, "ca", READS, "a"),
    "do_not_call_removal": (ALL, "", READS, ""),
    "campaigns_campaign": (ALL, "ca", READS, "ca"),
    "campaigns_callingrules": (ALL, "", "a", ""),
    "review_review": (ALL, "", "rea", ""),
    "flows_workspacevalue": ("a", "a", "a", "a"),
    "sign_in_signinrule": ("a", "", "a", ""),
    "sign_in_grouprole": ("a", "a", "a", "a"),
    "integrations_provider": ("a", "a", "a", "a"),
    "integrations_credential": ("a", "a", "a", "a"),
    "knowledge_knowledgebase": (ALL, "ea", "ea", "ea"),
    "telephony_carrier": ("a", "a", "a", "a"),
    "telephony_number": ("a", "a", "a", "a"),
    "webhooks_webhook": ("a", "a", "a", "a"),
    "webhooks_delivery": ("a", "", READS, ""),
    "records_auditentry": ("a", "", "", ""),
    "records_retention": ("a", "", "a", ""),
    "records_erasure": ("a", "a", "", ""),
    "reports_alert": (ALL, "", "", ""),
    "reports_alertrule": ("a", "", "a", ""),
}

# Other pages, by URL name: who may read it, and who may post to it.
PAGES = {
    "index": (ALL, READS),
    "auth_user_password_change": ("", ""),
    "canvas": (ALL, READS),
    "canvas-save": ("ea", "ea"),
    "canvas-merge": ("ea", "ea"),
    "canvas-read": ("ea", "ea"),
    "canvas-test-tool": ("ea", "ea"),
    "flows_agent_publish": ("ea", "ea"),
    "flows_agent_import": ("ea", "ea"),
    "flows_agent_restore": ("ea", "ea"),
    "flows_agent_use": ("ea", "ea"),
    "widget-keys": (ALL, "ea"),
    "release": ("a", "a"),
    "flows_agent_export": (ALL, READS),
    "flows_agent_versions": (ALL, READS),
    "playground": ("ea", READS),
    "playground-call": ("ea", READS),
    **{f"playground-{name}": ("ea", "ea") for name in ("start", "connect", "say", "event", "press", "end")},
    "traffic": (ALL, READS),
    "review-tests": (ALL, READS),
    "review-tests-run": (ALL, "ea"),
    "review-coverage": (ALL, READS),
    "review-callers": (ALL, "ea"),
    "review-round": (ALL, READS),
    "review-round-stop": ("ea", "ea"),
    "review-round-save": ("rea", "rea"),
    "review-run": (ALL, "rea"),
    "review-tests-export": (ALL, READS),
    "review-test-new": ("rea", "rea"),
    "review-test": (ALL, "ea"),
    "review-test-delete": ("ea", "ea"),
    "review-replays": (ALL, "ea"),
    "review-replay": (ALL, READS),
    "review-accuracy": (ALL, READS),
    "review-evidence": ("ea", READS),
    "review-save-call": ("rea", "rea"),
    "calls_call_end": ("ca", "ca"),
    "calls_call_recording": (ALL, READS),
    "live-board": (ALL, READS),
    **{f"live-{name}": ("ca", "ca") for name in ("event", "hand-over", "end")},
    "inbox": (ALL, READS),
    "inbox-chat": (ALL, READS),
    **{
        f"inbox-{name}": ("csa", "csa")
        for name in ("available", "claim", "write", "leave", "close", "hand-back")
    },
    "place-call": ("a", "a"),
    "telephony_number_place_call": ("a", "a"),
    "campaign-settings": ("ca", "ca"),
    "campaign-control": ("ca", "ca"),
    "campaign-drop": ("ca", "ca"),
    **{f"campaign-{name}": (ALL, READS) for name in ("live", "results", "contacts", "contact")},
    "campaign-import": ("ca", "ca"),
    **{f"contact-import{name}": ("ca", "ca") for name in ("", "-confirm", "-discard")},
    **{f"contact-import-{name}": ("ca", READS) for name in ("progress", "rejected")},
    "do_not_call_export": (ALL, READS),
    "do_not_call_import": ("ca", "ca"),
    **{f"do_not_call_{name}": ("ca", READS) for name in ("imported", "progress", "rejected")},
    **{f"knowledge_{name}": (ALL, READS) for name in ("files", "search", "document")},
    **{f"knowledge_{name}": ("ea", "ea") for name in ("upload", "remove", "retry")},
    **{f"webhooks_{name}": ("a", "a") for name in ("test", "rotate", "resend")},
}

# The API's routes, by the scope that they take.
API = {
    "agents": """agent-list agent-flow-schema agent-detail agent-publish agent-version agent-versions
        knowledge-list knowledge-detail knowledge-search
        knowledge-document-list knowledge-document-detail knowledge-document-retry
        widget-key-list widget-key-detail""",
    "calls": """call-list call-detail call-end call-events call-messages call-recording takeover-list
        takeover-settings takeover-claim takeover-messages takeover-leave takeover-close
        takeover-hand-back""",
    "campaigns": """campaign-list campaign-detail campaign-cancel campaign-cancel-contact campaign-contact
        campaign-contacts campaign-pause campaign-start campaign-summary campaign-results
        contactimport-list contactimport-detail contactimport-rejected donotcall-list donotcall-detail""",
    "review": """agent-replay decision-review replay-list replay-detail review-list agent-test-callers
        callerround-list callerround-detail callerround-stop callerrun-detail callerrun-test""",
    "telephony": "carrier-list carrier-detail carrier-test number-list number-detail",
    "webhooks": """webhook-list webhook-detail webhook-deliveries webhook-rotate webhook-test
        delivery-list delivery-detail delivery-resend""",
    "credentials": "credential-list credential-detail",
    "records": "audit-list erasure-list",
}

# Each socket, and the page whose address for it, given to a viewer, opens it. None: no viewer's does.
SOCKETS = {
    "ws/calls/<uuid:call_id>/watch/": "call",
    "ws/live/": "board",
    "ws/inbox/": "board",
    "ws/calls/<uuid:call_id>/listen/": None,
    "ws/calls/<uuid:call_id>/chat/": None,
    "ws/calls/<uuid:call_id>/voice/": None,
    "ws/phone/<uuid:carrier_id>/": None,
    "ws/phone/<uuid:carrier_id>/<uuid:call_id>/": None,
}

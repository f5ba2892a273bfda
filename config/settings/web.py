"""The API and the admin."""

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["flows.web.api.keys.KeyAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["flows.web.api.keys.HasKey"],
    "DEFAULT_PARSER_CLASSES": ["flows.web.api.parser.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "flows.web.api.pagination.CursorPaging",
    "DEFAULT_FILTER_BACKENDS": ["flows.web.api.filters.Filters", "flows.web.api.filters.UpdatedAfter"],
    "DEFAULT_SCHEMA_CLASS": "flows.web.api.schema.Schema",
    "EXCEPTION_HANDLER": "flows.web.api.errors.handle",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Callpath API",
    "DESCRIPTION": "Phone and chat agents that follow a flow, with every decision explained.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {
        "CarrierKindEnum": "integrations.telephony.api.KINDS",
        "CredentialKindEnum": "integrations.models.Credential.Kind",
        "ChannelEnum": "calls.models.Call.Channel",
        "WidgetChannelEnum": ["chat", "web"],
        "CampaignStatusEnum": "calls.campaigns.models.Campaign.Status",
        "ContactStatusEnum": "calls.campaigns.models.Contact.Status",
        "DeliveryStatusEnum": "integrations.webhooks.models.Delivery.Status",
        "DocumentStatusEnum": "integrations.knowledge.models.Document.Status",
        "OwnCallStatusEnum": "calls.models.Call.Status",
        "TakeoverStatusEnum": "calls.models.Takeover.Status",
        "TakeoverReasonEnum": "calls.models.Takeover.Reason",
        "ToolCallStatusEnum": "calls.models.ToolCall.Status",
    },
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "/static/flows/icon.svg",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

FORMAT_MODULE_PATH = "config.formats"

# The paths are functions, since Unfold would try to import a text with a dot, for every page.
UNFOLD = {
    "SITE_TITLE": "Callpath",
    "SITE_HEADER": "Callpath",
    "SITE_SYMBOL": "conversion_path",
    "SITE_URL": None,
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": lambda _: "/static/flows/icon.svg"}],
    "SHOW_VIEW_ON_SITE": False,
    "STYLES": [lambda _: "/static/flows/admin.css"],
    "SCRIPTS": [lambda _: "/static/flows/submitting.js"],
    "DASHBOARD_CALLBACK": "calls.reports.home.context",
    "ACCOUNT": {"navigation": "config.sidebar.account_links"},
    "SIDEBAR": {"navigation": "config.sidebar.navigation"},
    "COLORS": {
        "primary": {
            "50": "#eef2ff", "100": "#e0e7ff", "200": "#c7d2fe", "300": "#a5b4fc", "400": "#818cf8",
            "500": "#6366f1", "600": "#4f46e5", "700": "#4338ca", "800": "#3730a3", "900": "#312e81",
            "950": "#1e1b4b",
        }
    },
}  # fmt: skip

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter


class KeyScheme(OpenApiAuthenticationExtension):
    target_class = "flows.api.keys.KeyAuthentication"
    name = "ApiKey"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "Make one with `callpath createapikey`."}


class Schema(AutoSchema):
    def get_override_parameters(self) -> list[Any]:
        if self.method != "POST" or not getattr(self.view, "takes_idempotency_key", False):
            return super().get_override_parameters()
        about = (
            "Send the same key again within 24 hours, and you get the first answer; nothing is done twice."
        )
        header = OpenApiParameter("Idempotency-Key", str, OpenApiParameter.HEADER, description=about)
        return [*super().get_override_parameters(), header]

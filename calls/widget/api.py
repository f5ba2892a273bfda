"""The routes that make an agent's widget keys."""

from typing import Any

from django.db.models import QuerySet
from django.templatetags.static import static
from django.utils.html import format_html
from rest_framework import serializers, viewsets
from rest_framework.generics import get_object_or_404
from rest_framework.routers import SimpleRouter

from calls.lifecycle.serializers import site_url
from calls.widget import origins
from calls.widget.models import WidgetKey
from flows.models import Agent
from flows.web.api.base import WorkspaceViewSet
from integrations.telephony.forms import checked_data


def tag_of(key: WidgetKey, request: Any) -> str:
    script = site_url(request) + static("callpath/widget.js")
    return str(format_html('<script src="{}" data-key="{}" async></script>', script, key.key))


class WidgetKeySerializer(serializers.ModelSerializer):
    origins = serializers.ListField(
        child=serializers.CharField(), help_text="Such as https://www.example.com."
    )
    data = serializers.DictField(required=False, help_text="The data of its calls.")  # type: ignore[assignment]
    tag = serializers.SerializerMethodField(help_text="To paste into a page.")

    class Meta:
        model = WidgetKey
        fields = ["id", "key", "origins", "visitor_limit", "daily_limit", "data", "tag", "created_at"]
        fields += ["updated_at"]

    def validate_origins(self, typed: list[str]) -> list[str]:
        return origins.read_all(typed)

    def validate_data(self, data: dict[str, Any]) -> dict[str, Any]:
        return checked_data(data)

    def get_tag(self, key: WidgetKey) -> str:
        return tag_of(key, self.context["request"])


class WidgetKeyViewSet(viewsets.ModelViewSet, WorkspaceViewSet):
    """Publishable keys, with which a listed site's pages start calls with this agent."""

    queryset = WidgetKey.objects.all()
    serializer_class = WidgetKeySerializer
    workspace_field = "agent__workspace"

    def get_queryset(self) -> QuerySet[WidgetKey]:
        keys = super().get_queryset()
        return keys if getattr(self, "swagger_fake_view", False) else keys.filter(agent=self._agent())

    def create(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        self._agent()
        return super().create(request, *args, **kwargs)

    def perform_create(self, serializer: Any) -> None:
        serializer.save(agent=self._agent())

    def _agent(self) -> Agent:
        return get_object_or_404(Agent.objects.filter(workspace=self.workspace), pk=self.kwargs["agent_id"])


router = SimpleRouter()
router.register(r"agents/(?P<agent_id>[^/\x00]+)/widget-keys", WidgetKeyViewSet, "widget-key")

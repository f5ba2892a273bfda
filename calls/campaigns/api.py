from collections.abc import Callable
from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpResponseBase
from django_filters import rest_framework as filters
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, PolymorphicProxySerializer, extend_schema
from rest_framework import viewsets
from rest_framework.decorators import action
from rest_framework.exceptions import ValidationError
from rest_framework.generics import get_object_or_404
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import Route, SimpleRouter

from calls.campaigns import control, progress, results
from calls.campaigns.bodies import AddedSerializer, NewContactsSerializer, SummarySerializer, add_contacts
from calls.campaigns.contact_edits import ContactEditSerializer, edit
from calls.campaigns.imports.api import ImportSerializer, UploadSerializer, upload
from calls.campaigns.models import Campaign, Contact
from calls.campaigns.serializers import CampaignSerializer, ContactSerializer
from flows.web.api.base import WorkspaceViewSet
from flows.web.api.filters import SINCE, PhoneFilter, updated_after
from flows.web.api.parser import JSONParser

CONTACT = r"contacts/(?P<contact_id>[0-9]{1,18})"


class ContactFilter(filters.FilterSet):
    status = filters.ChoiceFilter(choices=Contact.Status.choices)
    reason = filters.ChoiceFilter(choices=Contact.Reason.choices)
    outcome = filters.CharFilter()
    external_id = filters.CharFilter()
    # A plus that wasn't escaped arrives as a space.
    phone = PhoneFilter()


class CampaignViewSet(viewsets.ModelViewSet, WorkspaceViewSet):
    queryset = Campaign.objects.all()
    serializer_class = CampaignSerializer
    filterset_fields = ["agent", "status"]
    ordering: str | None = None

    def get_object(self) -> Any:
        campaign = super().get_object()
        if self.action != "edit_contact":
            return campaign
        return get_object_or_404(campaign.contacts.landed(), pk=self.kwargs["contact_id"])

    def get_serializer_class(self) -> Any:
        return ContactSerializer if self.action == "edit_contact" else CampaignSerializer

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if self.action != "list":
            return queryset
        return super().filter_queryset(queryset).prefetch_related("numbers", "arms")

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force or self.action == "results")

    def perform_update(self, serializer: Any) -> None:
        serializer.instance = control.settings_changed(serializer.save().pk)

    def perform_destroy(self, instance: Campaign) -> None:
        control.delete(instance.pk)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def start(self, request: Request, pk: str) -> Response:
        """Starts it, or resumes it. With a `start_at` that is still ahead, it is scheduled."""
        return self._change(control.start)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def pause(self, request: Request, pk: str) -> Response:
        """Calls under way go on. No other is dialled until `start/`."""
        return self._change(control.pause, "It was paused through the API.")

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def cancel(self, request: Request, pk: str) -> Response:
        """Ends it for good. Each contact who was waiting finishes as `cancelled`."""
        return self._change(control.cancel)

    @extend_schema(responses=SummarySerializer)
    @action(["get"], detail=True)
    def summary(self, request: Request, pk: str) -> Response:
        """Contacts counted by their latest outcome, in all and for each version."""
        return Response(SummarySerializer(progress.Tally(self.get_object())).data)

    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    def results(self, request: Request, pk: str) -> HttpResponseBase:
        """A row for each contact, with the collected fields."""
        return results.download(request._request, self.get_object())

    @extend_schema(
        parameters=[
            OpenApiParameter(name, enum=[value for value, _ in kind.extra.get("choices", ())])
            for name, kind in ContactFilter.base_filters.items()
        ]
        + [SINCE],
        responses=ContactSerializer(many=True),
        filters=False,
        operation_id="campaigns_contacts_list",
    )
    @action(["get"], detail=True, parser_classes=[JSONParser, MultiPartParser])
    def contacts(self, request: Request, pk: str) -> Response:
        """In the order they came."""
        found = ContactFilter(request.query_params, self._contacts())
        if not found.is_valid():
            raise ValidationError(found.errors)
        self.ordering, rows = "pk", found.qs
        if since := updated_after(request.query_params):  # A file's rows show only once it has landed.
            rows = rows.filter(Q(updated_at__gt=since) | Q(batch__landed_at__gt=since))
        return self.get_paginated_response(ContactSerializer(self.paginate_queryset(rows), many=True).data)

    @extend_schema(
        request={"application/json": NewContactsSerializer, "multipart/form-data": UploadSerializer},
        responses={
            201: PolymorphicProxySerializer("AddedOrImport", [AddedSerializer, ImportSerializer], None),
            202: ImportSerializer,
        },
    )
    @contacts.mapping.post
    def add_contacts(self, request: Request, pk: str) -> Response:
        """Takes `contacts`, stored before the answer, or a `file`, which answers with its import."""
        campaign = self.get_object()
        if request.content_type.startswith("multipart/"):
            return upload(request, campaign)
        added = add_contacts(campaign, request.data)
        if added["rejected"] and not added["contacts"]:
            return Response(
                {"detail": f"No contact was added. {added['rejected'][0]['reason']}", **added}, 400
            )
        return Response(added, 201)

    @extend_schema(responses=ContactSerializer)
    @action(["get"], detail=True, url_path=CONTACT)
    def contact(self, request: Request, pk: str, contact_id: int) -> Response:
        return Response(ContactSerializer(get_object_or_404(self._contacts(), pk=contact_id)).data)

    @extend_schema(request=ContactEditSerializer, responses=ContactSerializer)
    @contact.mapping.patch
    def edit_contact(self, request: Request, pk: str, contact_id: int) -> Response:
        """Changes a contact who is waiting."""
        return Response(
            ContactSerializer(edit(self.get_object(), self.validated(ContactEditSerializer))).data
        )

    @extend_schema(request=None, responses=ContactSerializer)
    @action(["post"], detail=True, url_path=f"{CONTACT}/cancel")
    def cancel_contact(self, request: Request, pk: str, contact_id: int) -> Response:
        """Takes a waiting contact off the list."""
        return Response(
            ContactSerializer(control.drop(get_object_or_404(self._contacts(), pk=contact_id))).data
        )

    def _contacts(self) -> QuerySet[Contact]:
        return self.get_object().contacts.landed().prefetch_related("attempts")

    def _change(self, change: Callable[..., Campaign], *arguments: Any) -> Response:
        return Response(self.get_serializer(change(self.get_object().pk, *arguments)).data)


class Router(SimpleRouter):
    """A file's route has no slash at its end."""

    routes = [
        *SimpleRouter.routes,
        Route(r"^{prefix}/{lookup}/results\.csv$", {"get": "results"}, "{basename}-results", True, {}),
    ]


router = Router()
router.register("campaigns", CampaignViewSet)

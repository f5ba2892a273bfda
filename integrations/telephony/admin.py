from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html
from unfold.decorators import action, display
from unfold.widgets import UnfoldAdminTextareaWidget, UnfoldAdminTextInputWidget

from flows.base.phones import e164
from flows.models.sealed import unseal
from flows.spec.values import UnreadableValue, missing_variables, read_data
from flows.web.admin import SaveAndTestAdmin, WorkspaceAdmin
from flows.web.inputs import JsonObject
from flows.web.pages import admin_page
from integrations.telephony.driver import drivers
from integrations.telephony.forms import check_move, checked_data, settings_form, try_settings
from integrations.telephony.models import Carrier, Number

STYLED = {forms.TextInput: UnfoldAdminTextInputWidget, forms.Textarea: UnfoldAdminTextareaWidget}


class CarrierForm(forms.ModelForm):
    """`for_kind` adds that kind's own settings, which its own form checks."""

    kind: str

    @classmethod
    def for_kind(cls, kind: str) -> "type[CarrierForm]":
        fields = drivers()[kind].form().fields
        for field in fields.values():
            if styled := STYLED.get(type(field.widget)):
                field.widget = styled({"rows": 18} if styled is UnfoldAdminTextareaWidget else {})
        return type(cls.__name__, (cls,), {"kind": kind, **fields})

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.instance.kind = self.kind
        self.initial |= self.instance.config

    def clean(self) -> None:
        own = settings_form(self.instance, self.data)
        for name, errors in own.errors.items():
            if name not in self.errors:
                self.add_error(name, errors.as_data())
        if not self.errors:
            self.instance.configure(**own.cleaned_data)


class PhoneAdmin(WorkspaceAdmin):
    once_added = "{} was added."

    class Media:
        css = {"all": ["telephony/admin.css"]}


@admin.register(Carrier)
class CarrierAdmin(PhoneAdmin, SaveAndTestAdmin):
    list_display = ["name", "kind_of", "its_numbers", "max_concurrent", "pace"]
    change_form_outer_before_template = "telephony/carrier.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).defer("secrets").prefetch_related("numbers")

    @display(description="Kind")
    def kind_of(self, carrier: Carrier) -> str:
        title = drivers()[carrier.kind].title
        return format_html('<span class="cp-tag {}">{}</span>', "" if carrier.is_real else "cp-warn", title)

    @display(description="Numbers")
    def its_numbers(self, carrier: Carrier) -> int:
        return len(carrier.numbers.all())

    @display(description="Calls a second")
    def pace(self, carrier: Carrier) -> str:
        return f"{carrier.calls_per_second:g}"

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if request.GET.get("kind") in drivers() or not self.has_add_permission(request):
            return super().add_view(request, form_url, extra_context)
        kinds = [(kind, driver.title, driver.summary) for kind, driver in drivers().items()]
        return admin_page(request, "telephony/kinds.html", title="Add a carrier", kinds=kinds)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        shown = obj is None or self.has_change_permission(request, obj)
        own = drivers()[obj.kind if obj else request.GET["kind"]].form.base_fields if shown else ()
        return ["name", *own, "max_concurrent", "calls_per_second", "price_per_minute"]

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        kwargs["form"] = CarrierForm.for_kind(obj.kind if obj else request.GET["kind"])
        return super().get_form(request, obj, change, **kwargs)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        rows, counts, permissions, protected = super().get_deleted_objects(objs, request)
        busy = [f"The calls under way on {carrier}" for carrier in objs if carrier.is_in_use]
        return rows, counts, permissions, [*protected, *busy]

    def try_out(self, carrier: Carrier) -> list[tuple[bool, str]]:
        return [try_settings(carrier)]


class NumberForm(forms.ModelForm):
    data = JsonObject(  # type: ignore[assignment]
        "Data",
        '{"clinic": "Elm Street"}',
        help_text="As JSON, for the calls that come in to it. A contact who rings back brings their own too.",
    )

    def clean_data(self) -> dict[str, Any]:
        return checked_data(self.cleaned_data["data"])

    def clean_number(self) -> str:
        try:
            return e164(self.cleaned_data["number"])
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None

    def clean_carrier(self) -> Carrier:
        carrier: Carrier = self.cleaned_data["carrier"]
        check_move(self.instance, carrier)
        return carrier


@admin.register(Number)
class NumberAdmin(PhoneAdmin):
    form = NumberForm
    fields = ["number", "carrier", "agent", "version", "data"]
    list_display = ["number", "carrier", "answered_by"]
    list_select_related = ["carrier", "agent"]
    search_fields = ["number"]
    actions_list = ["place_call"]
    change_form_outer_before_template = "telephony/number.html"

    @display(description="Answered by")
    def answered_by(self, number: Number) -> str:
        pinned = f", version {number.version}" if number.version else ""
        return number.agent.name + pinned if number.agent else "Nobody"

    def has_place_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("calls.add_call")

    @action(description="Place a call", icon="call", permissions=["place"])
    def place_call(self, request: HttpRequest) -> HttpResponse:
        return redirect("place-call")

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> Any:
        if (number := context["original"]) and number.agent:
            if not (version := number.answering):
                context["turned_away"] = "it has no published version"
            elif missing := missing_variables(version.flow, number.data):
                context["turned_away"] = f"it requires {', '.join(missing)}, which this number's data lacks"
            else:
                try:
                    read_data(version.flow, unseal(number.data))
                except UnreadableValue as error:
                    context["turned_away"] = f"it can't read this number's data: {str(error).rstrip('.')}"
        return super().render_change_form(request, context, *args, **kwargs)

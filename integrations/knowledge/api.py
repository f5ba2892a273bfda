from dataclasses import asdict, replace
from typing import Any

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import IntegrityError, transaction
from drf_spectacular.utils import extend_schema, extend_schema_serializer, extend_schema_view
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.exceptions import APIException
from rest_framework.generics import get_object_or_404
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from flows.web.api.base import WorkspaceSerializer, WorkspaceViewSet
from flows.web.api.errors import Conflict, ErrorSerializer
from flows.web.api.parser import JSONParser
from flows.web.in_use import StaysWhileUsed
from integrations.knowledge import uploads
from integrations.knowledge.formats import BadDocument
from integrations.knowledge.models import Document, KnowledgeBase
from integrations.knowledge.passages import MAX_QUERY
from integrations.knowledge.search import named, search
from integrations.local.hub import ModelUnavailable

NAME_TAKEN = "There is already a knowledge base with this name."


class NoModel(APIException):
    status_code = 503


def _read(file: Any, field: str) -> uploads.ReadFile:
    try:
        return uploads.read(file)
    except BadDocument as error:
        raise serializers.ValidationError({field: [str(error)]}) from None


class DocumentSerializer(serializers.ModelSerializer):
    progress = serializers.IntegerField(help_text="Per cent of its passages that are indexed.")
    passages = serializers.IntegerField(source="passage_count")

    class Meta:
        model = Document
        fields = ["id", "name", "status", "progress", "passages", "error", "created_at", "updated_at"]


class NewDocumentSerializer(serializers.Serializer):
    file = serializers.FileField(required=False, allow_empty_file=True, help_text=".txt, .md, .pdf or .docx")
    text = serializers.CharField(required=False, help_text="Plain text, in place of a file.")
    name = serializers.CharField(required=False, max_length=255, help_text="Needed with `text`.")

    def validate(self, attrs: dict[str, Any]) -> Any:
        if ("file" in attrs) == ("text" in attrs) or not attrs.keys() & {"file", "name"}:
            raise serializers.ValidationError("Send a `file`, or a `name` and its `text`.")
        if "file" in attrs:
            upload = _read(attrs["file"], "file")
        else:
            kind = "text.md" if attrs["name"].lower().endswith(".md") else "text.txt"
            upload = _read(SimpleUploadedFile(kind, attrs["text"].encode()), "text")
        return replace(upload, name=attrs.get("name", upload.name))


class KnowledgeBaseSerializer(WorkspaceSerializer):
    documents = DocumentSerializer(many=True, read_only=True)
    file = serializers.FileField(
        write_only=True, required=False, allow_empty_file=True, help_text="A document to add to it."
    )

    class Meta:
        model = KnowledgeBase
        fields = ["id", "name", "description", "created_at", "updated_at", "documents", "file"]

    def validate_name(self, name: str) -> str:
        if any(base != self.instance for base in named(self.context["view"].workspace.pk, [name])):
            raise serializers.ValidationError(NAME_TAKEN)
        if isinstance(self.instance, KnowledgeBase) and (why := self.instance.why_not_renamed(name)):
            raise serializers.ValidationError(why)
        return name

    def save(self, **kwargs: Any) -> KnowledgeBase:
        file = self.validated_data.pop("file", None)
        upload = None if file is None else _read(file, "file")
        try:
            with transaction.atomic():
                base = super().save(**kwargs)
                if upload:
                    uploads.add(base, upload)
        except IntegrityError:
            raise serializers.ValidationError({"name": [NAME_TAKEN]}) from None
        return base


def _json_or_form(as_json: Any, as_form: Any) -> dict[str, Any]:
    """For the schema: only a form can carry a file."""
    return {"application/json": as_json, "multipart/form-data": as_form}


class TextDocumentSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=255)
    text = serializers.CharField()


@extend_schema_serializer(exclude_fields=["file"])
class PlainKnowledgeBaseSerializer(KnowledgeBaseSerializer):
    pass


class KnowledgeQuerySerializer(serializers.Serializer):
    query = serializers.CharField(max_length=MAX_QUERY)
    limit = serializers.IntegerField(default=3, min_value=1, max_value=20)


class FoundSerializer(serializers.Serializer):
    text = serializers.CharField()
    source = serializers.CharField()  # type: ignore[assignment]
    base = serializers.CharField()
    score = serializers.FloatField()
    matches = serializers.BooleanField(help_text="It answers the query well enough to be spoken as it is.")


class KnowledgeResultsSerializer(serializers.Serializer):
    results = FoundSerializer(many=True)


_writes = extend_schema(request=_json_or_form(PlainKnowledgeBaseSerializer, KnowledgeBaseSerializer))


@extend_schema_view(create=_writes, update=_writes, partial_update=_writes)
class KnowledgeViewSet(StaysWhileUsed, viewsets.ModelViewSet, WorkspaceViewSet):
    queryset = KnowledgeBase.objects.prefetch_related("documents")
    serializer_class = KnowledgeBaseSerializer
    parser_classes = [JSONParser, MultiPartParser]
    filterset_fields = ["name"]

    @extend_schema(
        parameters=[KnowledgeQuerySerializer],
        responses={200: KnowledgeResultsSerializer, 503: ErrorSerializer},
    )
    @action(["get"], detail=True)
    def search(self, request: Request, pk: str) -> Response:
        """What a call would find for these words."""
        base, asked = self.get_object(), self.validated(KnowledgeQuerySerializer, request.query_params)
        try:
            found = search(base.workspace_id, [base.name], **asked)
        except ModelUnavailable as error:
            raise NoModel(str(error)) from None
        return Response({"results": [asdict(each) for each in found]})


class DocumentViewSet(
    mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, WorkspaceViewSet
):
    queryset = Document.objects.all()
    serializer_class = DocumentSerializer
    parser_classes = [JSONParser, MultiPartParser]
    filterset_fields = ["status", "name"]
    workspace_field = "base__workspace"

    def get_queryset(self) -> Any:
        rows = super().get_queryset()
        return rows if getattr(self, "swagger_fake_view", False) else rows.filter(base=self._base())

    def _base(self) -> KnowledgeBase:
        return get_object_or_404(KnowledgeBase, workspace=self.workspace, pk=self.kwargs["base_id"])

    @extend_schema(
        request=_json_or_form(TextDocumentSerializer, NewDocumentSerializer),
        responses={201: DocumentSerializer},
    )
    def create(self, request: Request, base_id: str) -> Response:
        """Reads the file now, and indexes it in the background. It replaces a document of the same name."""
        base, new = self._base(), self.validated(NewDocumentSerializer)
        return Response(DocumentSerializer(uploads.add(base, new)).data, 201)

    @extend_schema(request=None, responses={202: DocumentSerializer})
    @action(["post"], detail=True)
    def retry(self, request: Request, base_id: str, pk: str) -> Response:
        """Indexes a document that failed."""
        if not uploads.retry(self.get_object()):
            raise Conflict("Only a document that failed can be tried again.")
        return Response(DocumentSerializer(self.get_object()).data, 202)


router = SimpleRouter()
router.register("knowledge", KnowledgeViewSet, "knowledge")
router.register(r"knowledge/(?P<base_id>[^/\x00]+)/documents", DocumentViewSet, "knowledge-document")

import json
from typing import Any

from django.db import models

from flows.models.sealed import Sealed

_JSON = json.JSONEncoder(ensure_ascii=False)  # `dumps` would make one for each value.


class DocumentField(models.Field):
    """JSON kept as it was written. PostgreSQL's jsonb would reorder its keys and rewrite its numbers."""

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, expression: Any, connection: Any) -> Any:
        return None if value is None else json.loads(value)

    def to_python(self, value: Any) -> Any:
        return json.loads(value) if isinstance(value, str) else value

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else _JSON.encode(value)

    def value_to_string(self, obj: models.Model) -> Any:
        return self.get_prep_value(self.value_from_object(obj))


class DataField(DocumentField):
    """A call's or a contact's data. Sealed, it is stored as its masked form and its encrypted one."""

    def deconstruct(self) -> Any:
        # The column is the same, so no migration need rewrite these large tables.
        name, _, args, keys = super().deconstruct()
        return name, "flows.models.fields.DocumentField", args, keys

    def from_db_value(self, value: str | None, expression: Any, connection: Any) -> Any:
        return self.to_python(value)

    def to_python(self, value: Any) -> Any:
        if not isinstance(stored := super().to_python(value), list):
            return stored
        sealed = Sealed(stored[0])
        sealed.token = stored[1]
        return sealed

    def get_prep_value(self, value: Any) -> str | None:
        return super().get_prep_value([value, value.token] if isinstance(value, Sealed) else value)

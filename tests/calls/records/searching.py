import json

from django.apps import apps


def tables_with(text):
    """Every table is read, so one that is added later and forgotten fails these tests."""
    spellings = {text.lower(), json.dumps(text.lower())[1:-1].replace("\\", "\\\\")}
    return {
        model._meta.label
        for model in apps.get_models()
        for rows in [str(list(model._base_manager.values_list())).lower()]
        if any(spelling in rows for spelling in spellings) and not model._meta.proxy
    }

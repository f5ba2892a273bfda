"""We reach into these libraries, so pyproject.toml bounds them. Each test fails when its hook moves."""

import inspect
from importlib import import_module
from operator import attrgetter

import httpx2
import pytest
from psycopg_pool import ConnectionPool

HOOKS = {
    "channels.layers": {"InMemoryChannelLayer._clean_expired": ["self"]},
    "channels.consumer": {"get_handler_name": ["message"]},
    "channels_redis.core": {
        "RedisChannelLayer.create_pool": ["self", "index"],
        "RedisChannelLayer.receive_single": ["self", "channel"],
    },
    "redis.asyncio.connection": {
        "AbstractConnection.send_packed_command": ["self", "command", "check_health"]
    },
    "drf_spectacular.plumbing": {"ResolvedComponent": ["name", "type", "schema", "object"]},
    "simpleeval": {"SimpleEval._eval": ["self", "node"], "SimpleEval._eval_call": ["self", "node"]},
    "docx.oxml.table": {"CT_Row.grid_before.fget": ["self"], "CT_Tc.vMerge.fget": ["self"]},
    "openpyxl.reader.excel": {"ExcelReader.read_manifest": ["self"], "ExcelReader.read_workbook": ["self"]},
}


@pytest.mark.parametrize(("module", "name"), [(module, name) for module in HOOKS for name in HOOKS[module]])
def test_a_hook_takes_what_we_give_it(module, name):
    hook = attrgetter(name)(import_module(module))
    assert list(inspect.signature(hook).parameters) == HOOKS[module][name]


def test_the_schema_overrides_methods_that_exist():
    from drf_spectacular.openapi import AutoSchema

    from flows.web.api.schema import Schema

    overrides = [
        name for name, own in vars(Schema).items() if callable(own) and "super()" in inspect.getsource(own)
    ]
    assert overrides and [name for name in overrides if not hasattr(AutoSchema, name)] == []


def test_the_pool_keeps_its_check_where_we_replace_it():
    assert ConnectionPool(open=False, check=print)._check is print


def test_the_transport_keeps_its_pool_where_the_guard_replaces_it():
    assert vars(httpx2.AsyncHTTPTransport()).keys() == {"_pool"}


def test_the_numbers_zones_are_listed_by_prefix():
    from phonenumbers.tzdata import TIMEZONE_DATA, TIMEZONE_LONGEST_PREFIX

    assert TIMEZONE_DATA["1212"] == ("America/New_York",)
    assert max(map(len, TIMEZONE_DATA)) == TIMEZONE_LONGEST_PREFIX

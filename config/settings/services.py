"""The database, storage, Redis, Celery and e-mail. docs/settings.md lists the variables."""

from importlib.util import find_spec
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from django.conf import global_settings
from django.core.exceptions import ImproperlyConfigured

from config.settings.base import CALLPATH_HOME, env, given

_in_the_home: Any = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(CALLPATH_HOME / "db.sqlite3")}
DATABASES = {"default": env.db("DATABASE_URL") if "DATABASE_URL" in given else _in_the_home}
if DATABASES["default"].get("ENGINE") == "django.db.backends.sqlite3":
    DATABASES["default"]["ENGINE"] = "config.runtime.sqlite"
    DATABASES["default"]["OPTIONS"] = {
        # A transaction that reads and then writes would otherwise fail at once when another is writing.
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        # Each commit is on the disk before it returns, so a power cut forgets no opt-out and no dial.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON",
    }
elif DATABASES["default"].get("ENGINE") == "django.db.backends.postgresql":
    # A live call takes a connection for each short query, and opening one costs more than the query.
    _pool = {"min_size": 2, "max_size": env.int("CALLPATH_DATABASE_CONNECTIONS", 60), "timeout": 15}
    DATABASES["default"]["OPTIONS"] = {
        "connect_timeout": 10,
        "pool": _pool,
        **DATABASES["default"].get("OPTIONS", {}),
    }
    DATABASES["default"] |= {"ENGINE": "config.runtime.postgresql", "CONN_HEALTH_CHECKS": True}
    # Such a cursor outlives its transaction, and behind PgBouncer the next one has another session.
    DATABASES["default"]["DISABLE_SERVER_SIDE_CURSORS"] = True
else:
    raise ImproperlyConfigured("DATABASE_URL must look like postgres://user:password@host/name.")

if _storage := given.get("CALLPATH_STORAGE_URL", ""):
    _bucket = urlsplit(_storage)
    _options = dict(parse_qsl(_bucket.query))
    if (
        _bucket.scheme != "s3"
        or not _bucket.hostname
        or _bucket.username
        or set(_options) - {"endpoint_url", "region_name"}
    ):
        raise ImproperlyConfigured(
            "CALLPATH_STORAGE_URL must look like s3://bucket/folder?endpoint_url=URL&region_name=NAME. "
            "Its keys go in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
        )
    if not find_spec("storages"):
        raise ImproperlyConfigured("CALLPATH_STORAGE_URL needs the s3 extra: install callpath[s3].")
    _options |= {"bucket_name": _bucket.netloc, "location": _bucket.path.strip("/")}
    STORAGES = global_settings.STORAGES | {
        "default": {"BACKEND": "config.runtime.bucket.Bucket", "OPTIONS": _options}
    }

REDIS_URL = given.get("REDIS_URL", "")
if REDIS_URL and urlsplit(REDIS_URL).scheme not in ("redis", "rediss"):
    raise ImproperlyConfigured("REDIS_URL must look like redis://host:6379/0.")
CHANNEL_LAYERS = {
    "default": {
        "BACKEND": "config.runtime.redis_layer.RedisLayer",
        # Longer than the layer's own 5 s wait for a message, or an idle socket dies.
        "CONFIG": {"hosts": [{"address": REDIS_URL, "socket_timeout": 15}]},
    }
    if REDIS_URL
    else {"BACKEND": "config.runtime.memory_layer.ThreadSafeLayer"}
}

# `serve` turns the first on, and the second too when there is no Redis.
CALLPATH_TAKES_CALLS = CALLPATH_EMBEDDED_WORKER = False
CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
# Redis need keep no copy of a task that a worker has taken: if that worker dies, a sweep finds the work.
_over_redis = {"socket_connect_timeout": 1, "socket_timeout": 15, "ack_emulation": False}
CELERY_BROKER_TRANSPORT_OPTIONS = _over_redis if REDIS_URL else {"polling_interval": 0.05}
# Left to itself, Celery accepts any certificate. The URL's own ssl_ options come first.
CELERY_BROKER_USE_SSL = REDIS_URL.startswith("rediss:") and {"ssl_cert_reqs": "required"}
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BEAT_SCHEDULER = "config.runtime.beat:SweepScheduler"
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_POOL = "threads"
CELERY_WORKER_CONCURRENCY = env.int("CALLPATH_WORKER_THREADS", 16)

_in_memory = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}
_in_redis = {
    "BACKEND": "django.core.cache.backends.redis.RedisCache",
    "LOCATION": REDIS_URL,
    "OPTIONS": {"socket_connect_timeout": 1, "socket_timeout": 2},
}
# Workers leave word in `pulse` that they are alive.
CACHES = {"default": _in_memory, "pulse": _in_redis if REDIS_URL else _in_memory | {"LOCATION": "pulse"}}

CALLPATH_SENDS_EMAIL = bool(given.get("EMAIL_URL", ""))
if CALLPATH_SENDS_EMAIL:
    vars().update(env.email_url("EMAIL_URL"))
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = given.get("CALLPATH_FROM_EMAIL", "callpath@localhost")

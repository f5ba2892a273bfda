"""A real S3 server, SeaweedFS, on loopback."""

import json
import os
import subprocess
from contextlib import suppress
from pathlib import Path

import boto3
import pytest
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests.support.install import free_port
from tests.support.twilio_server import wait_for

WEED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "callpath/seaweedfs/bin/weed")
KEYS = {"AWS_ACCESS_KEY_ID": "callpath", "AWS_SECRET_ACCESS_KEY": "a-secret-for-tests"}


@pytest.fixture
def bucket(tmp_path):
    """The process, with the `env` of an install that uses it, and the `names()` of what it holds."""
    if not WEED.exists():
        pytest.skip("SeaweedFS isn't here. Run .ci/seaweedfs to fetch it.")
    login = dict(zip(("accessKey", "secretKey"), KEYS.values(), strict=True))
    identity = {"name": "callpath", "credentials": [login], "actions": ["Admin", "Read", "Write", "List"]}
    (tmp_path / "s3.json").write_text(json.dumps({"identities": [identity]}))
    ports = {
        f"{part}.port{kind}": free_port()
        for part in ("master", "volume", "filer", "s3")
        for kind in ("", ".grpc")
    }
    command = [WEED, "server", "-s3", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"]
    command += [f"-dir={tmp_path}", "-s3.config=s3.json", "-s3.port.iceberg=0", "-master.raftHashicorp"]
    command += ["-master.volumeSizeLimitMB=64", "-volume.max=20", *(f"-{n}={p}" for n, p in ports.items())]
    url = f"http://127.0.0.1:{ports['s3.port']}"
    client = boto3.client(
        "s3", "us-east-1", endpoint_url=url, config=Config(retries={"max_attempts": 0}),
        **{name.lower(): value for name, value in KEYS.items()},
    )  # fmt: skip

    def is_up():
        with suppress(BotoCoreError, ClientError):
            return client.create_bucket(Bucket="media")

    with subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as server:
        try:
            wait_for(is_up, 90)
            server.env = KEYS | {
                "CALLPATH_STORAGE_URL": f"s3://media/ours?endpoint_url={url}&region_name=us-east-1"
            }
            server.names = lambda: [
                one["Key"] for one in client.list_objects_v2(Bucket="media").get("Contents", [])
            ]
            yield server
        finally:
            server.kill()

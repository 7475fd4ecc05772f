"""A cluster on one machine: an S3 server, a Spark master with two workers, and two Ray nodes.

Each part has a disk of its own, mounted over the folder of the user's files, so only the store is shared.
"""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from pyarrow.fs import S3FileSystem

from scor_core.engines.privacy import LOOPBACK
from scor_core.machine import cache_folder
from tests.pipeline.faults import descendants

STORE, SPARK, RAY = f"http://{LOOPBACK}:8333", f"spark://{LOOPBACK}:7077", f"http://{LOOPBACK}:8265"
RAY_NODES = ("127.0.0.2", "127.0.0.3")  # Ray would swap 127.0.0.1 for an address that it looks up
WITH_OWN_DISK = ["unshare", "--mount", "sh", "-c", 'mount --bind "$0" "$1" && shift && exec "$@"']
QUICK_JAVA = "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC"


class Cluster:
    def __init__(self, folder):
        self.folder, self.desk, self.secret, self.parts = folder, folder / "desk", secrets.token_hex(20), {}
        self.ray_files = TemporaryDirectory(prefix="ray-", dir="/tmp", ignore_cleanup_errors=True)
        (self.desk / "cache" / "scor").mkdir(parents=True)
        for jars in {jar.parent for jar in cache_folder().glob("*/*.jar")}:
            (self.desk / "cache" / "scor" / jars.name).symlink_to(jars)
        (self.desk / "spark-defaults.conf").write_text(
            f"spark.driver.extraJavaOptions {QUICK_JAVA}\nspark.executor.extraJavaOptions {QUICK_JAVA}\n"
            "spark.sql.codegen.wholeStage false\nspark.ui.enabled false\n"
        )
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("RAY_", "AWS_"))}
        self.environment = inherited | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "XDG_CACHE_HOME": str(self.desk / "cache"),
            "SPARK_CONF_DIR": str(self.desk),
            "AWS_ENDPOINT_URL": STORE,
            "AWS_ACCESS_KEY_ID": "tester",
            "AWS_SECRET_ACCESS_KEY": self.secret,
            "AWS_EC2_METADATA_DISABLED": "true",
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_USAGE_STATS_REPORT_URL": f"http://{LOOPBACK}:1",
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": self.secret[::-1],
        }
        self.store = S3FileSystem(
            access_key="tester", secret_key=self.secret, endpoint_override=STORE, allow_bucket_creation=True
        )

    def start(self):
        keys = [{"accessKey": "tester", "secretKey": self.secret}]
        identities = [{"name": "tester", "credentials": keys, "actions": ["Admin", "Read", "List", "Write"]}]
        (users := self.folder / "users.json").write_text(json.dumps({"identities": identities}))
        weed = f"-ip={LOOPBACK} -dir=. -volume.port=8380 -master.volumeSizeLimitMB=256 -master.electionTimeout=1s"
        self._start("store", "weed", "server", *weed.split(), "-s3", f"-s3.config={users}", "-s3.port.iceberg=0")
        self._start("master", "spark-class", "org.apache.spark.deploy.master.Master", "--host", LOOPBACK)
        ray = ["ray", "start", "--block", "--num-cpus=1", "--object-store-memory=500000000", "--disable-usage-stats"]
        self._start("ray-0", *ray, "--head", f"--node-ip-address={RAY_NODES[0]}", f"--temp-dir={self.ray_files.name}")
        for port in (8333, 7077, 8265):
            self._wait_for(port)
        for name in ("spark-0", "spark-1"):
            size = ("--cores", "1", "--memory", "2g", "--work-dir", "work")
            self._start(name, "spark-class", "org.apache.spark.deploy.worker.Worker", SPARK, *size)
        second = [f"--address={RAY_NODES[0]}:6379", f"--node-ip-address={RAY_NODES[1]}"]
        ports = ["--dashboard-agent-listen-port=0", "--min-worker-port=21000", "--max-worker-port=22000"]
        self._start("ray-1", *ray, *second, *ports)
        self.store.create_dir("bucket")

    def stop(self):
        for process in [one for part in self.parts.values() for one in (part, *part.children(recursive=True))]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.ray_files.cleanup()

    def processes(self, word):
        """For each part that has any, those whose command line holds a word."""
        return {name: found for name, part in self.parts.items() if (found := descendants(part, word))}

    def _start(self, name, *command):
        (disk := self.folder / name).mkdir()
        (disk / "ray_bootstrap_config.yaml").write_text("{}\n")  # or Ray asks a cloud's metadata service
        own = {"HOME": str(self.desk), "XDG_CACHE_HOME": str(self.desk / name), "SPARK_DAEMON_JAVA_OPTS": QUICK_JAVA}
        with (self.folder / f"{name}.log").open("w") as log:
            self.parts[name] = psutil.Popen(
                [*WITH_OWN_DISK, disk, self.desk, *command],
                cwd=disk,
                env=self.environment | own,
                stdout=log,
                stderr=subprocess.STDOUT,
            )

    def _wait_for(self, port):
        while True:
            assert not [name for name, part in self.parts.items() if part.poll() is not None], self.folder
            with suppress(ConnectionRefusedError), socket.create_connection((LOOPBACK, port)):
                return
            time.sleep(0.5)

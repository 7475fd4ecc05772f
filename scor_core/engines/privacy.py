"""The one place that keeps a local run on this machine. Left alone, these libraries call out or listen widely."""

import os
import sys
from pathlib import Path

LOOPBACK = "127.0.0.1"

_IN_THE_HOME = {
    "XDG_CACHE_HOME": ".cache",
    "AWS_CONFIG_FILE": ".aws/config",
    "AWS_SHARED_CREDENTIALS_FILE": ".aws/credentials",
}


def send_no_reports() -> None:
    """Turns off the libraries' usage reports, here and in child processes."""
    os.environ.update(
        RAY_USAGE_STATS_ENABLED="0", ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1", VLLM_NO_USAGE_STATS="1"
    )


def stay_on_this_machine() -> None:
    """Also turns off address discovery, for an engine that runs here alone. Call it before the engine loads."""
    send_no_reports()
    os.environ.update(
        SPARK_LOCAL_IP=LOOPBACK,
        SPARK_LOCAL_HOSTNAME=LOOPBACK,
        RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
        RAY_AUTH_MODE="token",
        GLOO_SOCKET_IFNAME="lo0" if sys.platform == "darwin" else "lo",
        NCCL_SOCKET_IFNAME="lo",
    )


def give_ray_a_home(home: Path) -> None:
    """Moves HOME to a folder with an empty cluster file. Without one, Ray asks the cloud's metadata service."""
    home.mkdir(parents=True, exist_ok=True)
    (home / "ray_bootstrap_config.yaml").write_text("{}\n")
    for variable, place in _IN_THE_HOME.items():
        os.environ.setdefault(variable, str(Path.home() / place))
    os.environ["HOME"] = str(home)

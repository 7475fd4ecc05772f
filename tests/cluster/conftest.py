import shutil

import psutil
import pytest

from tests.cluster.servers import Cluster
from tests.pipeline.conftest import copy, whole  # noqa: F401


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    if [name for name, facts in psutil.net_if_stats().items() if facts.isup] != ["lo"]:
        pytest.fail("The servers listen widely, so they start only where there is just loopback: make test-cluster")
    if not shutil.which("weed"):
        pytest.fail("The store is SeaweedFS. Put its `weed` on the path; conda-forge has it as seaweedfs.")
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    try:
        cluster.start()
        yield cluster
    finally:
        cluster.stop()

"""Training, scoring and evaluation, distributed by Ray: one module a job."""

import os
import sys

from scor_core.engines.privacy import send_no_reports, stay_on_this_machine

ON_A_CLUSTER = os.environ.get("RAY_ADDRESS", "local") != "local"
"""Whether the job was pointed at a running cluster, as `ray job submit` does."""

# Threads that spin while they wait make training many times slower on a machine that has anything else to do.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

send_no_reports()
# Here, because Ray reads these variables as it is imported. A worker has imported it, and keeps its node's.
if not ON_A_CLUSTER and "ray" not in sys.modules:
    stay_on_this_machine()

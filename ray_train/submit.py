"""Stands in for the Ray stages where `ray.address` is set: submits them as one job, and passes on its output."""

import asyncio
import os
import shlex
import sys
import time
from argparse import ArgumentParser

from ray.job_submission import JobStatus, JobSubmissionClient

from scor_core.engines.parent import CODE_VARIABLE, LEASE_VARIABLE, die_with_parent
from scor_core.engines.progress import PROGRESS_FILE, Progress
from scor_core.workfolder.folder import WorkFolder
from scor_core.workfolder.records import code_digest


async def _relay(client: JobSubmissionClient, job: str) -> None:
    async for lines in client.tail_job_logs(job):
        print(lines, end="", flush=True)


def main() -> None:
    """Takes the arguments of `python -m ray_train`. The job stops by itself if the command's lease ends."""
    die_with_parent()
    parser = ArgumentParser()
    parser.add_argument("--work")
    work, address = WorkFolder.open(parser.parse_known_args()[0].work), os.environ["RAY_ADDRESS"]
    try:
        client = JobSubmissionClient(address)
    except (OSError, RuntimeError) as error:
        failure = f"No job can be submitted to {address}: {error} Check ray.address, and see docs/cluster.md."
        work.write(PROGRESS_FILE, Progress(stage="", failure=failure))
        raise
    # Ray shows a job's environment to everyone, so no credentials travel in it.
    variables = {LEASE_VARIABLE: os.environ[LEASE_VARIABLE], CODE_VARIABLE: code_digest()}
    entrypoint = shlex.join(["python", "-P", "-m", "ray_train", *sys.argv[1:]])
    job = client.submit_job(entrypoint=entrypoint, runtime_env={"env_vars": variables})
    print(f"Submitted the Ray job {job}.", flush=True)
    asyncio.run(_relay(client, job))
    while not (status := client.get_job_status(job)).is_terminal():
        time.sleep(1)
    if status != JobStatus.SUCCEEDED:
        sys.exit(f"The Ray job {job} ended as {status}: {client.get_job_info(job).message}")


if __name__ == "__main__":
    main()

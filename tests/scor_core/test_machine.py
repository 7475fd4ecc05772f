import pytest

from scor_core.machine import memory_limits, usable_memory


@pytest.mark.parametrize(
    ("groups", "files"),
    [
        ("0::/job/step", {"memory.max": "max", "job/memory.max": "12", "job/step/memory.max": "max"}),
        ("0::/", {"memory.max": "12"}),
        ("5:cpu,cpuacct:/a\n4:memory:/job", {"memory/job/memory.limit_in_bytes": "12"}),
    ],
)
def test_a_containers_or_a_batch_jobs_limit_is_found(tmp_path, groups, files):
    for name, text in {"proc/self/cgroup": groups, **{f"sys/fs/cgroup/{k}": v for k, v in files.items()}}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert list(memory_limits(tmp_path)) == [12]


def test_the_setting_can_only_lower_the_memory():
    assert (usable_memory(1000), usable_memory(2**60)) == (1000, usable_memory())

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ray_train.nodes import Node, crew


@pytest.mark.parametrize(
    ("nodes", "most", "expected"),
    [
        ([(2, 0, 19)], 6, (2, 1, 0)),
        ([(2, 0, 9)], 6, (1, 2, 0)),
        ([(2, 0, 1)], 6, (1, 2, 0)),
        ([(1, 0, 9), (1, 0, 9)], 1, (1, 1, 0)),
        ([(4, 0, 9), (32, 4, 99), (32, 4, 99)], 99, (8, 8, 1)),
    ],
)
def test_workers_follow_the_gpus_the_cores_and_the_memory(nodes, most, expected):
    assert crew([Node("", *node) for node in nodes], most, bytes_each=6) == expected


@given(st.lists(st.tuples(st.integers(1, 64), st.integers(0, 8)), min_size=1, max_size=5), st.integers(1, 100))
def test_ray_can_place_every_worker(sizes, most):
    workers, threads, gpus = crew([Node("", cores, has, 2**40) for cores, has in sizes], most)
    assert workers <= sum(min(cores // threads, has if gpus else cores) for cores, has in sizes)

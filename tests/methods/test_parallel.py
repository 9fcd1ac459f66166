"""Runs spread over processes, and over a real Dask scheduler and two workers on loopback."""

import os
import socket
from pathlib import Path

import numpy as np
import pytest

from taxoboard.errors import TaxoboardError
from taxoboard.methods.run import parallel

pytest.importorskip("sklearn", reason="the methods need scikit-learn")


@pytest.fixture
def distributed():
    return pytest.importorskip("distributed", reason="--scheduler needs Dask")


def local_cluster(distributed, n_workers):
    """A cluster on loopback, whose workers are processes of one thread."""
    return distributed.LocalCluster(
        n_workers=n_workers,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    )


def test_a_cluster_does_the_work_and_gets_the_same_result(distributed, images, board_of, submitted):
    board = board_of(images, trials=4)
    elsewhere = board_of(images, trials=4)

    def fitted_an_svm():
        import sys

        return "sklearn.svm" in sys.modules

    with (
        local_cluster(distributed, 2) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        assert not any(client.run(fitted_an_svm).values())
        elsewhere.run("correlation", images, scheduler=cluster.scheduler_address)
        assert list(client.run(fitted_an_svm).values()) == [True, True]

        victim = images / board.splits()[0].train_ids[0]
        whole = victim.read_bytes()
        victim.write_bytes(whole[:50])
        with pytest.raises(TaxoboardError, match=f"{victim}: not a readable image"):
            elsewhere.run("nearest-neighbour", images, scheduler=cluster.scheduler_address)
        victim.write_bytes(whole)
    board.run("correlation", images, jobs=1)

    np.testing.assert_allclose(*submitted, atol=1e-6)


@pytest.mark.parametrize("n_workers", [0, 1])
def test_a_cluster_too_small_to_use_is_refused(distributed, images, board_of, monkeypatch, n_workers):
    monkeypatch.setattr(parallel, "WORKER_SECONDS", 0.2)

    with (
        local_cluster(distributed, n_workers) as cluster,
        pytest.raises(TaxoboardError, match=f"has {n_workers}"),
    ):
        board_of(images).run("correlation", images, scheduler=cluster.scheduler_address)


def test_an_address_with_no_scheduler_is_named(distributed, images, board_of, monkeypatch):
    monkeypatch.setattr(parallel, "CONNECTION_SECONDS", 0.2)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"

        with pytest.raises(TaxoboardError, match=f"no Dask scheduler answers at {address}"):
            board_of(images).run("correlation", images, scheduler=address)


def test_jobs_run_a_users_module_in_other_processes(images, board_of, working_folder, submitted):
    Path("process_ids.py").write_text(
        "import os\n"
        "class Method:\n"
        "    def __init__(self, setup): pass\n"
        "    def fit(self, images, labels): pass\n"
        "    def predict(self, images): return [[os.getpid(), 0, 0, 0]] * len(images)\n"
    )

    board_of(images, trials=2).run("process_ids:Method", images, jobs=2, device="cpu")

    assert os.getpid() not in np.array(submitted)


LOADING = """
import torch

class Method:
    def __init__(self, setup): pass
    def predict(self, images):
        loader = torch.utils.data.DataLoader(torch.eye(4)[[1] * len(images)], batch_size=3, num_workers=1)
        return torch.cat(list(loader)).bfloat16().requires_grad_()
"""


@pytest.mark.parametrize("where", ["jobs", "scheduler"])
def test_a_method_may_have_workers_of_its_own_and_answer_in_bfloat16(
    distributed, images, board_of, working_folder, submitted, where
):
    pytest.importorskip("torch")
    Path("loading.py").write_text(LOADING)
    board = board_of(images, trials=2)

    if where == "scheduler":
        with local_cluster(distributed, 2) as cluster:
            board.run("loading:Method", images, device="cpu", scheduler=cluster.scheduler_address)
    else:
        board.run("loading:Method", images, device="cpu", jobs=2)

    assert (np.array(submitted).argmax(axis=-1) == 1).all()


def test_a_dead_worker_is_explained():
    with pytest.raises(TaxoboardError, match="fewer --jobs"):
        list(parallel.WorkerPool(processes=2).map(os._exit, [1, 1]))

"""The Python half of the R package, driven as R drives it. `r/tests` covers the two together."""

import gc
import re
import threading
import weakref
from contextlib import suppress

import numpy as np
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from scipy import sparse

from omicsprior._engine import cmdstan
from omicsprior._from_r import Job
from omicsprior._from_r.calls import answer
from omicsprior._from_r.incoming import from_r
from omicsprior._from_r.outgoing import to_r
from omicsprior.pathways._bridge import use_host_r
from tests.inputs.studies import counts, view


@pytest.fixture(autouse=True)
def no_host_afterwards():
    yield
    use_host_r(None)


def started(name, look_up):
    job = Job({"name": name, "arguments": [], "options": mapping(refresh=True)}, look_up)
    job.start()
    return job


def test_look_ups_run_on_the_thread_that_asks_for_events(tmp_path, monkeypatch):
    monkeypatch.setenv("OMICSPRIOR_CACHE", str(tmp_path))

    def look_up(*_):
        raise LookupError(threading.current_thread().name)

    job = started("pathways.gene_ids", look_up)
    event = next(filter(None, iter(job.next_event, ...)))
    job.close()
    assert event == {
        "kind": "error",
        "class": "LookupError",
        "text": threading.current_thread().name,
    }


def test_closing_ends_work_that_is_waiting_for_r(tmp_path, monkeypatch):
    monkeypatch.setenv("OMICSPRIOR_CACHE", str(tmp_path))
    job = started("pathways.gene_ids", pytest.fail)
    # Taking the request off the queue leaves it unanswered.
    while (kind := job._events.get(timeout=300)["kind"]) != "call":
        assert kind not in ("value", "error")
    worker = job._thread
    assert worker.is_alive()
    job.close()
    assert not worker.is_alive()


def test_closing_ends_the_chains_of_a_fit(monkeypatch):
    def is_chain(process):
        with suppress(psutil.Error):
            return "method=sample" in process.cmdline()

    def chains():
        return list(filter(is_chain, me.children()))

    def endless(program, data, *rest):
        """So that a chain can neither slip between two looks nor end by itself."""
        data = [re.sub(rb'"n_warmup":\d+', b'"n_warmup":1000000000', part) for part in data]
        return printed(program, data, *rest)

    printed = cmdstan.printed
    monkeypatch.setattr(cmdstan, "printed", endless)
    cmdstan.executable("gibbs")
    data, me = view(counts(200, 60)), psutil.Process()
    options = mapping(n_factors=2, n_jobs=1, progress=False)
    job = Job({"name": "tl.fit", "arguments": [data], "options": options}, pytest.fail)
    job.start()
    try:
        while not chains():
            assert (job.next_event() or {}).get("kind") not in ("value", "error")
    finally:
        job.close()
    assert chains() == []
    assert "omicsprior" not in data.uns


def test_a_sparse_assay_is_read_in_place():
    in_r = sparse.random_array((30, 7), density=0.2, format="csc", rng=0)
    parts = {"values": in_r.data, "indices": in_r.indices, "pointers": in_r.indptr}
    read = from_r({"type": "sparse", "shape": [30, 7], **parts})
    np.testing.assert_array_equal(read.toarray(), in_r.toarray().T)
    assert np.shares_memory(read.data, in_r.data)


def mapping(**values):
    return {"type": "mapping", "keys": list(values), "values": list(values.values())}


def test_no_assay_is_left_to_the_garbage_collector(tmp_path):
    def request(assay):
        obs = mapping() | {"type": "table", "index": ["s1", "s2"], "n_rows": 2}
        dense = {"type": "dense", "values": assay}
        view = {"type": "view", "X": dense, "layers": mapping(other=dense), "obs": obs}
        study = {"views": mapping(rna=view), "obs": obs, "obsm": mapping(), "uns": mapping()}
        arguments = [study | {"type": "study"}, str(tmp_path / "study.h5mu")]
        options = mapping(overwrite=False)
        return {"name": "_from_r.files:write", "arguments": arguments, "options": options}

    assay = np.ones((3, 2))
    watched = weakref.ref(assay)
    gc.disable()
    try:
        answer(request(assay))
        del assay
        assert watched() is None
    finally:
        gc.enable()


@settings(max_examples=60)
@given(st.sampled_from(["?", "u1", "i2", "i4", "u4", "f2", "f4", "f8"]), st.data())
def test_arrays_come_back_whole_through_the_types_that_r_has(dtype, data):
    values = data.draw(arrays.arrays(dtype, arrays.array_shapes(max_dims=2, min_side=0)))
    with np.errstate(invalid="ignore"):
        message = to_r(values)
    assert message["values"].dtype in (bool, np.int32, np.float64)
    assert message["values"].dtype != np.int32 or -(2**31) not in message["values"]
    np.testing.assert_array_equal(from_r(message), values, strict=True)

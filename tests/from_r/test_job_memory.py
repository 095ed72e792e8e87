"""Arrays that R lends must never be freed by another thread than R's."""

import numpy as np

from omicsprior._from_r import job


def test_the_work_is_handed_none_of_rs_memory(monkeypatch):
    lent = np.asfortranarray(np.arange(6.0).reshape(2, 3))

    def answer(request):
        return request["data"][0]["values"], request["options"]["values"][0]()

    monkeypatch.setattr(job, "answer", answer)
    monkeypatch.setattr(job, "use_host_r", lambda look_up: None)
    running = job.Job({"data": [{"values": lent}], "options": {"values": [lambda: lent]}}, print)
    running.start()
    while (event := running.next_event()) is None:
        pass
    running.close()
    assert len(event["value"]) == 2
    for received in event["value"]:
        assert np.array_equal(received, lent)
        assert not np.shares_memory(received, lent)

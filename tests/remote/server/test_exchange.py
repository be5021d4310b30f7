import json
import time

import psutil

from tests.remote.server.running import JSON


def cpu_seconds(server):
    times = psutil.Process(server.process.pid).cpu_times()
    return times.user + times.system


def wait_until_idle(server):
    before = None
    while before is None or cpu_seconds(server) - before > 0.02:
        before = cpu_seconds(server)
        time.sleep(1)


def test_work_stops_when_the_client_has_gone(server):
    """It compares processor time, which a loaded machine does not change."""
    batch, batches = [{"text": f"STAT{number} rose."} for number in range(256)], 40
    server.ask(text="STAT6 rose.")

    start = cpu_seconds(server)
    assert server.ask(json.dumps(batch), JSON)[0] == 200
    one_batch = cpu_seconds(server) - start

    start = cpu_seconds(server)
    with server.connect() as connection:
        connection.request("POST", "/", json.dumps(batch * batches), JSON)
        while cpu_seconds(server) < start + 2 * one_batch:
            time.sleep(0.05)
    wait_until_idle(server)
    assert cpu_seconds(server) - start < one_batch * batches / 3
    assert server.ask(text="TRAF2 binds to CD40.")[0] == 200

"""Windows on a Dask cluster of this machine's own processes."""

import subprocess
import sys

PROGRAM = """
import subprocess, sys
from distributed import Client, LocalCluster, get_task_stream
from waveatlas.analytics import analyze, load

if __name__ == "__main__":
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        with get_task_stream(client) as stream:
            there = analyze(load(), dask=cluster.scheduler_address).to_frame()
        command = [sys.executable, "-c", "from waveatlas.components.cli.main import main; main()", "analyze"]
        outputs = [subprocess.check_output(command + more) for more in ([], ["--dask", cluster.scheduler_address])]
    print(len(stream.data) > 0, there.equals(analyze(load()).to_frame()), outputs[0] == outputs[1])
"""


def test_a_cluster_gives_identical_results(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    run = subprocess.run([sys.executable, tmp_path / "program.py"], capture_output=True, text=True, timeout=300)
    assert run.stdout == "True True True\n", run.stderr

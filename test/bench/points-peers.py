"""Times the peers of points.ts on its clouds, and prints a line of JSON for each job.

Standard input is {"runs", "jobs": [{"work", "setting", "files", "repeats"}]}. The work "neighbors"
takes k, and files of points and queries; "sampling" takes a count, and a file of points.
A cloud is a file of float32 triples. A peer returns its task, a function that waits for its device,
and one that turns the task's result into the figure to compare: the sum of all neighbours'
distances, or the covering radius. "queued" is the time of each of `repeats` tasks before one wait.
"""

import json
import statistics
import sys
import time

import numpy


def cupy_tree(k, points, queries):
    import cupy
    from cupyx.scipy.spatial import KDTree

    points, queries = cupy.asarray(points), cupy.asarray(queries)

    def task():
        return KDTree(points).query(queries, k=k)[0]

    return task, cupy.cuda.Device().synchronize, lambda distances: distances.sum(dtype="float64")


def torch_cdist(k, points, queries):
    import torch

    points, queries = torch.from_numpy(points).cuda(), torch.from_numpy(queries).cuda()

    def task():
        # Each block of distances takes 4 GiB.
        blocks = queries.split(2**30 // len(points))
        return [torch.cdist(block, points).topk(k, largest=False).values for block in blocks]

    return task, torch.cuda.synchronize, lambda parts: torch.cat(parts).double().sum()


def scipy_tree(k, points, queries):
    from scipy.spatial import cKDTree

    return lambda: cKDTree(points).query(queries, k=k, workers=-1)[0], lambda: None, numpy.sum


def torch_loop(count, points):
    import torch

    points = torch.from_numpy(points).cuda()

    def task():
        indices = torch.zeros(count, dtype=torch.long, device="cuda")
        nearest = torch.full((len(points),), float("inf"), device="cuda")
        # An index of one element stays on the card, so the loop never waits for it.
        farthest = indices[:1].clone()
        for step in range(count):
            indices[step : step + 1] = farthest
            nearest = torch.minimum(nearest, (points - points[farthest]).square().sum(1))
            farthest = nearest.argmax(0, keepdim=True)
        return nearest

    return task, torch.cuda.synchronize, lambda nearest: nearest.max().sqrt()


# Each work's first peer, and those that stand in if it cannot run.
PEERS = {
    "neighbors": [
        {"CuPy KDTree": cupy_tree},
        {"torch.cdist with topk": torch_cdist, "SciPy cKDTree, all cores": scipy_tree},
    ],
    "sampling": [{"PyTorch loop": torch_loop}],
}


def time_each(task, wait, repeats=1):
    start = time.perf_counter()
    for _ in range(repeats):
        result = task()
    wait()
    return (time.perf_counter() - start) / repeats, result


def wants_more(runs, done, seconds):
    """A short task runs for 0.1 s, as ours do. A long one stops at 0.5 s."""
    return seconds < (0.5 if done < runs else 0.1)


def measure(name, peer, runs, setting, clouds, repeats):
    try:
        # Compiles the peer's kernels.
        time_each(*peer(min(setting, 8), *(cloud[:2000] for cloud in clouds))[:2])
        task, wait, summarize = peer(setting, *clouds)
        # The first runs raise the card's clocks, unless one takes too long to spare.
        duration, result = time_each(task, wait)
        seconds = [duration] if duration > 1 else []
        while duration < 0.2:
            duration += time_each(task, wait)[0]
        while wants_more(runs, len(seconds), sum(seconds)):
            seconds.append(time_each(task, wait)[0])
        row = {"name": name, "milliseconds": 1000 * statistics.median(seconds)}
        # One wait is nothing beside a slower task.
        if repeats and row["milliseconds"] < 100:
            seconds = []
            while wants_more(runs, len(seconds), sum(seconds) * repeats):
                seconds.append(time_each(task, wait, repeats)[0])
            row["queued"] = 1000 * statistics.median(seconds)
        return {**row, "check": float(summarize(result))}
    except Exception as error:
        return {"name": name, "error": str(error).strip().split("\n")[0] or repr(error)}


def run_job(runs, work, setting, files, repeats):
    clouds = [numpy.fromfile(file, numpy.float32).reshape(-1, 3) for file in files]
    rows = []
    for peers in PEERS[work]:
        if all("error" in row for row in rows):
            for name, peer in peers.items():
                rows.append(measure(name, peer, runs, setting, clouds, repeats))
    return rows


request = json.load(sys.stdin)
for job in request["jobs"]:
    print(json.dumps(run_job(request["runs"], **job)), flush=True)

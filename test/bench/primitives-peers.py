"""Times the Python peers of primitives.ts, and prints a JSON list with a result for each file.

Usage: primitives-peers.py sort|hull RUNS LENGTH FILE [LENGTH FILE...]
A file holds segments of LENGTH uint32 keys, or clouds of LENGTH float32 triples.
"""

import json
import statistics
import sys
import time

import numpy


def measure(task, runs):
    seconds = []
    # The first run warms up. A slow peer gets fewer timed runs.
    while len(seconds) < 2 or (len(seconds) <= runs and sum(seconds[1:]) < 1):
        start = time.perf_counter()
        result = task()
        seconds.append(time.perf_counter() - start)
    return result, 1000 * statistics.median(seconds[1:])


def sort(runs, length, file):
    import torch

    # With the top bit flipped, signed keys sort as the unsigned ones do.
    signed = (numpy.fromfile(file, numpy.uint32) ^ numpy.uint32(2**31)).view(numpy.int32)
    keys = torch.from_numpy(signed).cuda().reshape(-1, length)
    repeats = max(1, min(500, 2 * 10**8 // keys.numel()))

    # Recorded beforehand, as our commands are, so that Python's time is left out.
    torch.sort(keys, dim=1, stable=True)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(repeats):
            order = torch.sort(keys, dim=1, stable=True).indices

    def task():
        graph.replay()
        torch.cuda.synchronize()

    _, milliseconds = measure(task, runs)
    weights = torch.arange(1, order.numel() + 1, device="cuda")
    checksum = int((order.flatten() * weights % 2**32).sum()) % 2**32
    return {"milliseconds": milliseconds / repeats, "checksum": checksum}


def hull(runs, length, file):
    from scipy.spatial import ConvexHull

    clouds = numpy.fromfile(file, numpy.float32).reshape(-1, length, 3).astype(float)
    volumes, milliseconds = measure(lambda: [ConvexHull(cloud).volume for cloud in clouds], runs)
    return {"milliseconds": milliseconds, "volumes": volumes}


def main(name, runs, *pairs):
    peer = {"sort": sort, "hull": hull}[name]
    jobs = zip(pairs[::2], pairs[1::2])
    print(json.dumps([peer(int(runs), int(length), file) for length, file in jobs]))


main(*sys.argv[1:])

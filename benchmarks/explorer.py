"""Time every page and part of the explorer on a trained study, with one client and with several at once.

python benchmarks/explorer.py STUDY [--clients 1 10] [--requests 20] [--skip timeline senses]

Every request differs from those before it, in its word or its width, so that no page comes from a cache.
The first for each address, which may load or train a model, is timed apart.
"""

import argparse
import random
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, cycle

import numpy as np
import psutil
import urllib3

from wordtide import Study
from wordtide.explorer.questions import QUESTIONS

COMMONEST, RAREST = 100, 3000
"""Words are drawn from between these ranks of frequency."""
PAGES = ("/", "/documents", "/document", "/word", "/complete")


def queries(study):
    inquiry = Study(study).inquiry
    words = inquiry.corpus.vocabulary(inquiry.plan.wording)["word"][COMMONEST:RAREST].to_list()
    random.Random(0).shuffle(words)
    for number, word, document in zip(count(), words, cycle(inquiry.texts.documents["id"])):
        yield {"w": word, "id": document, "width": 600 + number % 400}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("study")
    parser.add_argument("--clients", type=int, nargs="+", default=[1, 10])
    parser.add_argument("--requests", type=int, default=20)
    parser.add_argument("--skip", nargs="+", default=[], metavar="PART")
    given = parser.parse_args()
    fresh = queries(given.study)
    companion = next(fresh)["w"]
    poles = {"start": companion, "end": next(fresh)["w"]}
    command = [sys.executable, "-m", "wordtide", "explore", given.study, "--port", "0", "--no-browser"]
    server = psutil.Popen(command, stderr=subprocess.PIPE, text=True)
    site = re.search(r"http://\S+(?=/)", server.stderr.readline())[0]
    pool = urllib3.PoolManager(maxsize=max(given.clients))

    def timed(path, fields):
        """Milliseconds until the whole answer, counting any table that a busy server sends after its page."""
        if path == "/complete":
            fields = {"find": fields["w"][:3]}
        elif path == "/part/similarity":
            fields = [*fields.items(), ("w", companion)]
        elif path == "/part/axis":
            fields = fields | poles
        start, waiting = time.perf_counter(), [path]
        while waiting:
            response = pool.request("GET", site + waiting[0], fields=fields)
            assert response.status in (200, 202), (path, fields, response.status)
            if response.status == 200:
                late = re.findall(
                    r'aria-busy="true" data-source="/\w+(/part/(?:neighbours|changes|documents))',
                    response.data.decode(),
                )
                waiting = waiting[1:] + late
        return (time.perf_counter() - start) * 1000

    try:
        print(f"{'Milliseconds':20}  first  clients  median     95%  server CPU each")
        for path in [*PAGES, *(f"/part/{name}" for name in QUESTIONS if name not in given.skip)]:
            first = timed(path, next(fresh))
            for clients in given.clients:
                asked, before = [next(fresh) for _ in range(given.requests)], sum(server.cpu_times()[:2])
                with ThreadPoolExecutor(clients) as crowd:
                    median, slow = np.percentile(list(crowd.map(timed, [path] * len(asked), asked)), [50, 95])
                cost = (sum(server.cpu_times()[:2]) - before) / len(asked) * 1000
                print(f"{path:20}{first:7.0f}{clients:9}{median:8.0f}{slow:8.0f}{cost:17.0f}", flush=True)
    finally:
        server.terminate()


if __name__ == "__main__":
    main()

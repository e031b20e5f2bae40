"""Time every page and part of the explorer on a trained study, with one client and with several at once.

python benchmarks/explorer.py STUDY [--clients 1 10] [--requests 20] [--skip /word /part/senses]

Every request differs from those before it, in its word or its width, so that no page comes from a cache.
The first for each address, which may load or train a model, is timed apart. A page counts as loaded
when all its parts are. The report, with senses, is made once, at the end.
"""

import argparse
import random
import re
import subprocess
import sys
import threading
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
CONNECTIONS = 6
"""As many as a browser opens to one site."""
PATHS = ["/", "/documents", "/document", "/word", "/complete", *(f"/part/{name}" for name in QUESTIONS)]
LATE_PART = re.compile(r'aria-busy="true" data-source="/\w+(/part/[\w-]+)')


def queries(study):
    inquiry = Study(study).inquiry
    words = inquiry.corpus.vocabulary(inquiry.plan.wording)["word"][COMMONEST:RAREST].to_list()
    random.Random(0).shuffle(words)
    for number, word, document in zip(count(), words, cycle(inquiry.texts.documents["id"])):
        yield {"w": word, "id": document, "width": 600 + number % 400}


def cpu_seconds(server):
    """With those of the process that draws its charts."""
    return sum(sum(process.cpu_times()[:2]) for process in [server, *server.children()])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("study")
    parser.add_argument("--clients", type=int, nargs="+", default=[1, 10])
    parser.add_argument("--requests", type=int, default=20)
    parser.add_argument("--skip", nargs="+", default=[], metavar="PATH")
    given = parser.parse_args()
    fresh = queries(given.study)
    companion = next(fresh)["w"]
    poles = {"start": companion, "end": next(fresh)["w"]}
    command = [sys.executable, "-m", "wordtide", "explore", given.study, "--port", "0", "--no-browser"]
    server = psutil.Popen(command, stderr=subprocess.PIPE, text=True)
    site = re.search(r"http://\S+(?=/)", server.stderr.readline())[0]
    # A full pipe would stop the server.
    threading.Thread(target=server.stderr.read, daemon=True).start()
    pool = urllib3.PoolManager(maxsize=CONNECTIONS * max(given.clients))

    def fetched(path, fields):
        while (response := pool.request("GET", site + path, fields=fields)).status == 202:
            pass
        assert response.status == 200, (path, fields, response.status)
        return response.data.decode()

    def timed(path, fields):
        """Milliseconds until the whole answer, counting the parts that follow their page."""
        if path == "/complete":
            fields = {"find": fields["w"][:3]}
        elif path == "/part/similarity":
            fields = [*fields.items(), ("w", companion)]
        elif path == "/part/axis":
            fields = fields | poles
        start = time.perf_counter()
        if late := LATE_PART.findall(fetched(path, fields)):
            with ThreadPoolExecutor(CONNECTIONS) as browser:
                list(browser.map(fetched, late, [fields] * len(late)))
        return (time.perf_counter() - start) * 1000

    try:
        print(f"{'Milliseconds':20}  first  clients  median     95%  server CPU each")
        for path in (path for path in PATHS if path not in given.skip):
            first = timed(path, next(fresh))
            for clients in given.clients:
                asked, before = [next(fresh) for _ in range(given.requests)], cpu_seconds(server)
                with ThreadPoolExecutor(clients) as crowd:
                    median, slow = np.percentile(list(crowd.map(timed, [path] * len(asked), asked)), [50, 95])
                cost = (cpu_seconds(server) - before) / len(asked) * 1000
                print(f"{path:20}{first:7.0f}{clients:9}{median:8.0f}{slow:8.0f}{cost:17.0f}", flush=True)
        if "/report" not in given.skip:
            before, taken = cpu_seconds(server), timed("/download/report.html", {})
            print(f"{'/report':20}{taken:7.0f}{(cpu_seconds(server) - before) * 1000:42.0f}")
    finally:
        server.terminate()


if __name__ == "__main__":
    main()

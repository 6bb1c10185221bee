"""Importing this module prepares the template, the process that workers are forked from.

So kernels compile once, workers share what is loaded, and a replacement is warm from its first moment.
"""

import gc
import os
import signal
from contextlib import suppress

from termfold.errors import Refusal
from termfold.runtime.faults import unexpected
from termfold.runtime.logs import configure_logs, log
from termfold.settings import load_settings


def _prepare() -> None:
    # A signal to the whole process group must not end the jobs that the server is draining.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    # Native libraries read these as they load. Each job then asks for its own number of threads.
    os.environ["OMP_NUM_THREADS"] = "1"
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")  # idle threads spin for 2^20 cycles, not 2^28
    settings = load_settings()
    configure_logs(settings.log_level)
    gc.disable()  # nearly all that is made now will stay

    from termfold.kernels.compiled import use_threads
    from termfold.runtime import job, tasks, warmup  # noqa: F401

    with suppress(Refusal):  # a bad mount: the first worker tells the server
        for tiny in warmup.tiny_jobs(settings):
            try:
                tiny.run(settings)
            except Exception as error:  # the other analyses can still be served
                log("error", "warm-up failed", operation=tiny.analysis, trace=unexpected(error).trace)
    use_threads(1)  # only now, since it looks for the loaded libraries once
    gc.collect()
    gc.freeze()  # or each worker's collector would copy the pages that they share
    gc.set_threshold(50_000)  # a result is many small objects, and hardly a cycle
    gc.enable()


_prepare()

"""How the cores and the memory are divided."""

from dataclasses import dataclass

from termfold.errors import Invalid
from termfold.runtime import machine
from termfold.runtime.machine import MB
from termfold.settings import Settings

SMALL_BODY = MB
EXPRESS_MEMORY = 160 * MB  # for the job on the express worker
_BASE_MEMORY = 400 * MB  # the serving process, and the template whose pages all workers share
_LEAST_JOB_MEMORY = 128 * MB
_PER_WORKER = 768 * MB  # with less, a further worker would mostly wait for memory
_LEAST_KEPT, _MOST_KEPT = 128 * MB, 512 * MB


@dataclass(frozen=True)
class Sizing:
    workers: int  # without the express worker
    threads: int  # over all jobs
    memory: int  # for the jobs of regular workers, and for uploads and replies in flight
    kept: int  # what each worker may keep between jobs: libraries that it loaded, and caches


def size_server(settings: Settings) -> Sizing:
    total, cores = settings.memory or machine.memory(), machine.cores()
    workers = settings.workers or max(1, min(cores, total // _PER_WORKER))
    kept = min(max(total // (8 * (workers + 1)), _LEAST_KEPT), _MOST_KEPT)
    memory = total - _BASE_MEMORY - EXPRESS_MEMORY - (workers + 1) * kept
    if memory < _LEAST_JOB_MEMORY:
        least = (total - memory + _LEAST_JOB_MEMORY) // MB
        detail = (
            f"The server has {total // MB:,} MB of memory, and needs {least:,} MB with "
            f"TERMFOLD_WORKERS={workers}. Raise TERMFOLD_MEMORY or the container's limit."
        )
        raise Invalid("bad_setting", detail)
    return Sizing(workers, settings.threads or min(cores, settings.workers or cores), memory, kept)

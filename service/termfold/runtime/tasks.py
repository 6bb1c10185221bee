"""What the server asks of a worker. Each function imports its own heavy modules, which only workers load."""

import multiprocessing
import os
import shutil
import threading
from pathlib import Path

from termfold import __version__
from termfold.analyses import ANALYSES
from termfold.errors import Refusal
from termfold.model.service import OperationInfo, ServiceInfo
from termfold.render.output import formats_for
from termfold.render.showings import showing_of
from termfold.runtime.faults import unexpected
from termfold.runtime.messages import Grant, HandedBack, Reply, Task
from termfold.settings import Settings


def begin(scratch: Path) -> int:
    """Tie this worker's life to the server's, and give its process id."""
    threading.Thread(target=_end_with_server, args=[scratch], daemon=True).start()
    import termfold.runtime.preload  # noqa: F401  (a forked worker has it already)

    return os.getpid()


def describe(settings: Settings, memory: int) -> ServiceInfo:
    from termfold.analyses.rivals.methods import method_names
    from termfold.reference.catalog import open_catalog

    catalog = open_catalog(settings.reference)
    bundles = [bundle.info for bundle in catalog.bundles]
    ontologies = {each.ontology.name: each.ontology for each in bundles if each.ontology}
    sources = [source for each in ontologies.values() for source in each.sources]
    sources += [sets.name for each in bundles for sets in each.gene_sets]
    return ServiceInfo(
        version=__version__,
        ontologies=list(ontologies.values()),
        annotations=catalog.annotations_offered(),
        sources=list(dict.fromkeys(sources)),
        methods=method_names(),
        operations=[
            OperationInfo(
                name=each.name,
                path=each.path,
                formats=[format.name for format in formats_for(each)],
                figures=showing_of(each.result).figure_names,
            )
            for each in ANALYSES.values()
        ],
        limits=settings.limits,
        memory_bytes=memory,
    )


def perform(task: Task, grant: Grant, settings: Settings, cache: Path) -> Reply:
    from termfold.runtime.job import run_job

    try:
        return run_job(task, grant, settings, cache)
    except (Refusal, HandedBack):
        raise
    except BaseException as error:  # a panic in Rust is no Exception, and must not reach the event loop
        raise unexpected(error, task.folder.parent) from None


def _end_with_server(scratch: Path) -> None:
    if server := multiprocessing.parent_process():
        server.join()
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(1)

"""A process of its own for each method, so that the job goes on if that one crashes or must be stopped.

A signal within the job's process would not do: it cannot end a long native call, and igraph does not
survive it.
"""

import ctypes
import math
import multiprocessing
import signal
import sys
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import TypeVar

from termfold.errors import Invalid, TooLarge

T = TypeVar("T")

_PR_SET_PDEATHSIG = 1


def isolated(name: str, until: float, work: Callable[[], T]) -> T:
    """Do the work in a fork, which shares the matrix, or refuse at `until`.

    It runs in this process when there is no deadline, and where forking is not safe.
    """
    if sys.platform != "linux" or math.isinf(until):
        return work()
    receiver, sender = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=_answer, args=(work, sender))
    with sender:
        child.start()
    try:
        if not receiver.poll(max(0, until - time.monotonic())):
            detail = f"{name} was stopped, since it would outrun the time limit. Send fewer terms."
            raise TooLarge("method_too_slow", detail, "/method")
        answer: T | Exception = receiver.recv()
    except EOFError:
        raise Invalid("method_failed", f"{name} crashed, or ran out of memory.", "/method") from None
    finally:
        receiver.close()
        child.kill()
        child.join()
    if isinstance(answer, Exception):
        raise answer
    return answer


def _answer(work: Callable[[], object], sender: Connection) -> None:
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))  # end with a job that is killed
    try:
        sender.send(work())
    except Exception as error:
        sender.send(error)

"""Running the service until a signal stops it."""

import os
import signal
import socket

from termfold import __version__
from termfold.errors import Invalid
from termfold.places import temporary_folder
from termfold.runtime.logs import configure_logs, log
from termfold.runtime.sizing import size_server
from termfold.runtime.template import start_template
from termfold.settings import Settings


def run_server(host: str, port: int, settings: Settings) -> None:
    configure_logs(settings.log_level)
    sizing = size_server(settings)
    listener = _listen(host, port)
    os.environ["TMPDIR"] = str(temporary_folder())  # the workers' too, whose own may be full by then
    start_template()

    # Imported only now, while the template warms up on another core.
    import uvicorn

    from termfold.api.app import create_app
    from termfold.runtime.pool import Pool

    def stop(*_: object) -> None:
        server.should_exit = True

    pool = Pool(settings, sizing)
    config = uvicorn.Config(
        create_app(pool, lambda: server.should_exit, stop),
        interface="asgi3",
        lifespan="on",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_keep_alive=75,  # longer than proxies keep an idle connection, so that they close first
        timeout_lame_duck=settings.lame_duck_seconds,
        timeout_graceful_shutdown=settings.limits.seconds + 30,
    )
    server = uvicorn.Server(config)
    # uvicorn raises the signal again after its drain, which would skip our clean-up and exit code.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    url = f"http://{host}:{listener.getsockname()[1]}{settings.path_prefix}/"
    log("info", "warming up; the very first start also compiles the kernels", url=url, version=__version__)
    server.run([listener])
    if pool.failure:
        raise pool.failure
    log("info", "stopped")


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise Invalid("cannot_listen", f"Cannot listen on {host}, port {port}: {error}.") from None

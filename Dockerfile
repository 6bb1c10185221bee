# Any Debian image with Python 3.11 or later and its venv module will do.
ARG BASE=docker.io/library/python:3.11-slim-bookworm

FROM ${BASE} AS system
# So that PNG and PDF figures can spell Chinese and Japanese names.
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-droid-fallback \
    && rm -rf /var/lib/apt/lists/*


FROM system AS build
RUN python3 -m venv /opt/uv && /opt/uv/bin/pip install --no-cache-dir uv==0.14.0
ENV PATH=/opt/uv/bin:$PATH \
    UV_PROJECT_ENVIRONMENT=/opt/termfold/venv \
    UV_PYTHON_DOWNLOADS=never \
    UV_COMPILE_BYTECODE=1 \
    UV_NO_CACHE=1
WORKDIR /source

# The libraries first: their layer changes only with the lock file.
COPY pyproject.toml uv.lock ./
COPY clients/python/pyproject.toml clients/python/
RUN uv sync --locked --no-dev --no-install-workspace
COPY README.md LICENSE ./
COPY clients/python clients/python
COPY service service
RUN uv sync --locked --no-dev --no-editable

# Reference data to build in, such as "reactome wikipathways fly", and a mirror to get them from.
ARG FETCH="" FETCH_MIRROR=""
RUN mkdir -p /opt/termfold/data && for name in $FETCH; do \
        /opt/termfold/venv/bin/termfold reference fetch "$name" --to /opt/termfold/data \
            ${FETCH_MIRROR:+--mirror "$FETCH_MIRROR"} || exit 1; \
    done && chmod -R a+rX /opt/termfold/data

RUN sh service/image/fill-caches.sh


FROM system
LABEL org.opencontainers.image.title="termfold" \
      org.opencontainers.image.description="Fold enriched terms and expression dendrograms into a few functional themes." \
      org.opencontainers.image.licenses="MIT AND CC-BY-4.0"
COPY --from=build /opt/termfold /opt/termfold
COPY service/image/entrypoint.sh /opt/termfold/
ENV PATH=/opt/termfold/venv/bin:$PATH TERMFOLD_DATA=/opt/termfold/data
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s \
    CMD ["python", "-Ic", "from http.client import HTTPConnection as C; c = C('127.0.0.1', 8000); c.request('GET', '/health/ready'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["sh", "/opt/termfold/entrypoint.sh"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]

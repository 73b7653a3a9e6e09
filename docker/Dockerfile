FROM python:3.11-slim

RUN --mount=type=bind,target=/source,rw pip install --no-cache-dir --constraint /source/constraints.txt /source

# Any user can write here, so the container can run with the id that owns the mounted files.
ENV HOME=/tmp NUMBA_CACHE_DIR=/tmp/numba
USER 1000:1000
WORKDIR /files
ENTRYPOINT ["drivergraph"]
CMD ["--help"]

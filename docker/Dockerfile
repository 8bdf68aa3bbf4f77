FROM python:3.11-slim

ENV PYTHONUNBUFFERED=1 \
    NUMBA_CACHE_DIR=/var/cache/paraph \
    PARAPH_DATA_DIR=/data

# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --create-home paraph \
    && install -d -o paraph -g paraph -m 700 /data /var/cache/paraph /secrets/passwords /secrets/encryption

# PyPI's torch runs on a CPU and on an NVIDIA GPU, so one image serves both.
RUN --mount=type=bind,target=/source --mount=type=cache,target=/root/.cache/pip \
    pip install /source

USER 10001
WORKDIR /data

# Compile the numerical loops now, and not in every new container.
RUN python -c "import paraph_server.warm_up as api, paraph_workers.warm_up as worker; api.warm_up(); worker.warm_up()"

EXPOSE 8000
CMD ["paraph", "serve", "--host", "0.0.0.0", "--port", "8000"]

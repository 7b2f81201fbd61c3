# dtaidistance has no wheel for ARM, so a first stage with a compiler builds what is missing.
FROM python:3.11-slim AS build
RUN apt-get update && apt-get install --yes --no-install-recommends build-essential
COPY . /source
RUN python -m venv /opt/waveatlas \
    && /opt/waveatlas/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && /opt/waveatlas/bin/python -c "import dtaidistance.dtw_cc"

FROM python:3.11-slim
RUN apt-get update && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 atlas \
    && install --directory --owner atlas /data
COPY --from=build /opt/waveatlas /opt/waveatlas
ENV PATH=/opt/waveatlas/bin:$PATH WAVEATLAS_HOME=/data NUMBA_CACHE_DIR=/data/compiled MPLCONFIGDIR=/data/fonts PYTHONUNBUFFERED=1

USER atlas
VOLUME /data
EXPOSE 8050
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8050/healthz', timeout=5)"]
CMD ["waveatlas", "serve", "--host", "0.0.0.0"]

FROM python:3.11-slim

ENV WAVEATLAS_HOME=/data NUMBA_CACHE_DIR=/data/compiled PYTHONUNBUFFERED=1
WORKDIR /app
COPY . .
RUN pip install --no-cache-dir --constraint constraints.txt . \
    && useradd --create-home --uid 1000 atlas \
    && install --directory --owner atlas /data

USER atlas
VOLUME /data
EXPOSE 8050
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8050/healthz', timeout=5)"]
CMD ["waveatlas", "serve", "--host", "0.0.0.0"]

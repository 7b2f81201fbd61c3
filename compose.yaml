# Two replicas on loopback that share their data and results. docs/hosting.md puts nginx in front of them.
name: waveatlas

x-atlas: &atlas
  build: .
  restart: unless-stopped
  depends_on: [redis]
  environment:
    WAVEATLAS_REDIS_URL: redis://redis:6379/0
    WAVEATLAS_URL: ${WAVEATLAS_URL:-}
    WAVEATLAS_DATA: ${WAVEATLAS_DATA:-}
    WAVEATLAS_UPLOAD_TOKEN: ${WAVEATLAS_UPLOAD_TOKEN:-}
    WAVEATLAS_WORKERS: ${WAVEATLAS_WORKERS:-}
    WAVEATLAS_CACHE_MB: ${WAVEATLAS_CACHE_MB:-}
  volumes: [data:/data]
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]

services:
  first:
    <<: *atlas
    ports: ["127.0.0.1:8050:8050"]
  second:
    <<: *atlas
    ports: ["127.0.0.1:8051:8050"]
  redis:
    image: redis:7-alpine
    restart: unless-stopped
    # Everything in it can be computed again, so nothing is saved.
    command: [redis-server, --save, ""]

volumes:
  data:

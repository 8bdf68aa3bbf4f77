# `docker compose up` prints the API key at first start. After a change to the source, add --build.
# See docs/deployment.md.
name: paraph

x-paraph: &paraph
  build:
    context: .
    dockerfile: docker/Dockerfile
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Large uploads are spooled here before they are encrypted, so keep it off the disk.
  tmpfs: [/tmp]
  volumes:
    - data:/data
    - passwords:/secrets/passwords
    - encryption:/secrets/encryption
  environment:
    PARAPH_DATABASE_URL: postgresql://paraph@postgres:5432/paraph
    PARAPH_DATABASE_PASSWORD_FILE: /secrets/passwords/database
    PARAPH_BROKER_URL: redis://redis:6379/0
    PARAPH_BROKER_PASSWORD_FILE: /secrets/passwords/broker
    PARAPH_ENCRYPTION_KEY_FILE: /secrets/encryption/key
    # Optional. Each is taken from your shell or .env, if it is set there.
    PARAPH_API_KEY:
    PARAPH_ENCRYPTION_KEY:
    PARAPH_NEW_ENCRYPTION_KEY:
    PARAPH_WORKERS:
    PARAPH_SLOW_WORKERS:
    PARAPH_DEVICE:
    PARAPH_QUEUED_JOBS:
    PARAPH_QUEUED_SLOW_JOBS:
    PARAPH_REQUESTS_PER_MINUTE:
    PARAPH_WRONG_KEYS_PER_MINUTE:
    PARAPH_FAILED_VERIFICATIONS:
    PARAPH_FAILURE_WINDOW_SECONDS:
    PARAPH_CACHE_MEGABYTES:
    PARAPH_STORAGE_URL:
    FORWARDED_ALLOW_IPS:
    AWS_ACCESS_KEY_ID:
    AWS_SECRET_ACCESS_KEY:
    AWS_SESSION_TOKEN:
    AWS_REGION:
    AWS_ENDPOINT_URL:
    AWS_ALLOW_HTTP:

services:
  init:
    <<: *paraph
    command: [paraph, init]

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    depends_on:
      init: {condition: service_completed_successfully}
    environment:
      POSTGRES_USER: paraph
      POSTGRES_DB: paraph
      POSTGRES_PASSWORD_FILE: /secrets/passwords/database
    volumes:
      - postgres:/var/lib/postgresql/data
      - passwords:/secrets/passwords:ro
    healthcheck:
      # Over TCP, because the server that sets up a new database listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, paraph]
      interval: 2s
      retries: 60

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    user: "10001"
    depends_on:
      init: {condition: service_completed_successfully}
    # Nothing is saved: lost messages are published again from the database.
    command: [sh, -c, 'exec redis-server --port 6379 --save "" --requirepass "$$(cat /secrets/passwords/broker)"']
    volumes:
      - passwords:/secrets/passwords:ro
    healthcheck:
      test: [CMD-SHELL, 'REDISCLI_AUTH="$$(cat /secrets/passwords/broker)" redis-cli -p 6379 ping | grep -q PONG']
      interval: 2s
      retries: 30

  migrate:
    <<: *paraph
    command: [paraph, migrate]
    depends_on:
      postgres: {condition: service_healthy}

  api:
    <<: *paraph
    command: [paraph, serve, --host, 0.0.0.0, --port, "8000"]
    restart: unless-stopped
    stop_grace_period: 20s
    ports: ["127.0.0.1:${PARAPH_PORT:-8000}:8000"]
    depends_on:
      migrate: {condition: service_completed_successfully}
      redis: {condition: service_started}
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/health')"]
      interval: 5s
      timeout: 5s
      start_period: 30s

  worker:
    <<: *paraph
    command: [paraph, worker]
    restart: unless-stopped
    depends_on:
      migrate: {condition: service_completed_successfully}
      redis: {condition: service_healthy}
    healthcheck:
      test: [CMD, paraph, worker, --check]
      interval: 30s
      timeout: 20s
      start_period: 30s

volumes:
  data:
  passwords:
  encryption:
  postgres:

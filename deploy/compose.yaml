# Callpath with PostgreSQL, Redis and automatic TLS. In this folder:
#
#   echo CALLPATH_HOST=calls.example.com > .env && docker compose up --detach
#
# Any other setting, such as OPENAI_API_KEY, goes in .env too. docs/deploying.md has the rest.
name: callpath

x-callpath: &callpath
  image: callpath
  restart: unless-stopped
  stop_grace_period: 30s
  env_file:
    - path: .env
      required: false
  environment:
    CALLPATH_PUBLIC_URL: https://${CALLPATH_HOST:?Set CALLPATH_HOST to this server's host name}
    CALLPATH_ALLOWED_HOSTS: server
    CALLPATH_OWN_URL: http://server:8000
    DATABASE_URL: postgres://callpath@//run/postgresql/callpath
    REDIS_URL: redis://redis:6379/0
    # Only the proxy can reach the server.
    FORWARDED_ALLOW_IPS: "*"
  volumes:
    - home:/data
    - socket:/run/postgresql
  networks: [default, broker]

x-background: &background
  <<: *callpath
  pull_policy: never
  healthcheck:
    disable: true  # The server's /readyz says whether they work.
  depends_on:
    server: {condition: service_healthy}  # It migrates.

services:
  server:
    <<: *callpath
    build: {context: .., dockerfile: deploy/Dockerfile}
    command: [callpath, serve, --host, 0.0.0.0]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_started}

  worker:
    <<: *background
    command: [celery, -A, config, worker]

  beat:
    <<: *background
    command: [celery, -A, config, beat]

  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, -c, max_connections=200]
    # It has no network, so it needs no password: only those who mount its socket reach it.
    network_mode: none
    environment:
      POSTGRES_USER: callpath
      POSTGRES_HOST_AUTH_METHOD: trust
    shm_size: 256mb
    volumes:
      - database:/var/lib/postgresql/data
      - socket:/var/run/postgresql
    healthcheck:
      # Over TCP, which the server that first sets the database up doesn't listen on.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, callpath]
      interval: 3s
      retries: 40

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]
    networks: [broker]

  proxy:
    image: caddy:2
    restart: unless-stopped
    environment:
      CALLPATH_HOST: ${CALLPATH_HOST}
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

networks:
  broker: {internal: true}

volumes:
  home:
  database:
  socket:
  certificates:

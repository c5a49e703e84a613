# Copy .env.example to .env, fill in its secrets, and run `docker compose up --build` here.
name: sandlot

services:
  sandlot:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    image: sandlot
    env_file: .env
    environment:
      SANDLOT_ADMIN_TOKEN: ${SANDLOT_ADMIN_TOKEN:?set it in .env}
      SANDLOT_TOKEN_SECRET: ${SANDLOT_TOKEN_SECRET:?set it in .env}
      SANDLOT_DATABASE_URL: ${SANDLOT_DATABASE_URL:-postgresql://sandlot:${POSTGRES_PASSWORD}@postgres/sandlot}
      SANDLOT_REDIS_URL: ${SANDLOT_REDIS_URL:-redis://:${REDIS_PASSWORD}@redis}
    ports:
      # Plain HTTP, so only for a TLS proxy on this machine.
      - ${LISTEN_ON:-127.0.0.1:8000}:8000
    volumes:
      - sandlot:/var/lib/sandlot
    read_only: true
    tmpfs:
      - /tmp
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    # More than SANDLOT_DRAIN_DELAY and SANDLOT_DRAIN_TIMEOUT together.
    stop_grace_period: 30s
    restart: unless-stopped

  postgres:
    image: postgres:15-bookworm
    environment:
      POSTGRES_USER: sandlot
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which the server that only sets up the database does not listen on.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, sandlot]
      interval: 2s
      retries: 30
    restart: unless-stopped

  redis:
    image: redis:7.2-bookworm
    # A write is on disk before it is acknowledged, and no key is evicted.
    command:
      - redis-server
      - --appendonly
      - "yes"
      - --appendfsync
      - always
      - --maxmemory-policy
      - noeviction
      - --requirepass
      - ${REDIS_PASSWORD:?set it in .env}
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  sandlot:
  postgres:
  redis:

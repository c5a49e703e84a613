# From the project's root: docker build -f deploy/Dockerfile -t sandlot .

FROM debian:12-slim AS build
WORKDIR /src
COPY . .
# The script installs the compiler, the libraries, and Node for the dashboard. This is the ordinary binary: the static
# one has no PostgreSQL.
ARG JOBS
RUN scripts/setup.sh build \
    && cmake --preset release -DSANDLOT_DASHBOARD=ON -DSANDLOT_TESTS=OFF \
    && make ${JOBS:+"JOBS=$JOBS"} \
    && strip build/sandlot

FROM debian:12-slim
# Debian's archive keeps only the latest fix of each package, so a pinned version would soon be gone.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl libmimalloc2.0 libpq5 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-log-init --home-dir /var/lib/sandlot --shell /usr/sbin/nologin sandlot \
    && install -d -o sandlot -g sandlot -m 700 /var/lib/sandlot
COPY --from=build /src/build/sandlot /usr/local/bin/sandlot

USER 10001:10001
WORKDIR /var/lib/sandlot
ENV SANDLOT_DATA=/var/lib/sandlot
EXPOSE 8000
HEALTHCHECK --interval=5s --timeout=3s CMD ["curl", "--fail", "--silent", "http://127.0.0.1:8000/readyz"]
ENTRYPOINT ["sandlot"]
CMD ["serve", "--team", "--host", "0.0.0.0", "--port", "8000"]

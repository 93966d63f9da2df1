# See docs/docker.md.
name: ctn

services:
  neo4j:
    build: { context: .., dockerfile: docker/Dockerfile, target: server }
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Set it to a password of 8 or more letters and digits}
      NEO4J_server_default__advertised__address: 127.0.0.1
      NEO4J_server_memory_heap_max__size: ${CTN_HEAP:-4g}
      NEO4J_server_memory_pagecache_size: ${CTN_PAGE_CACHE:-1g}
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      # Report to nobody. Without this policy the Browser calls outside hosts.
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self' data:;
        connect-src 'self' ws://127.0.0.1:7687; frame-ancestors 'none'
    volumes:
      - graph:/data
    healthcheck:
      test: [CMD, wget, --quiet, --output-document=/dev/null, "http://127.0.0.1:7474/"]
      interval: 3s
      retries: 60

  ctn:
    build: { context: .., dockerfile: docker/Dockerfile, target: ctn }
    profiles: [command] # for `run`; `up` leaves it alone
    user: ${CTN_USER:-1000:1000}
    depends_on:
      neo4j: { condition: service_healthy }
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:?Set it to a password of 8 or more letters and digits}
    volumes:
      - models:/data
      - ${CTN_WORK:-..}:/work

volumes:
  graph:
  models:

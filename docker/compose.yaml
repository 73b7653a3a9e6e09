# Neo4j in a container, and the CLI beside it. See docs/server.md.
name: drivergraph

services:
  neo4j:
    image: neo4j:5.26.30-community
    restart: unless-stopped
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - graph:/data
    environment:
      NEO4J_AUTH: neo4j/${DRIVERGRAPH_NEO4J_PASSWORD:?choose a password of 8 or more characters, without a slash}
      NEO4J_server_default__advertised__address: 127.0.0.1
      NEO4J_server_memory_heap_max__size: ${DRIVERGRAPH_NEO4J_HEAP:-2G}
      NEO4J_server_memory_pagecache_size: ${DRIVERGRAPH_NEO4J_PAGE_CACHE:-1G}
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_db_transaction_monitor_check_interval: 100ms
      # Privacy, as in server/neo4j.conf.
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_browser_remote__content__hostname__whitelist: 127.0.0.1
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:;
        font-src 'self' data:; connect-src 'self' ws://127.0.0.1:7687 http://127.0.0.1:7687;
        worker-src 'self' blob:; frame-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self';
        frame-ancestors 'none'
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_internal_dbms_cypher__ip__blocklist: 0.0.0.0/0,::/0
    healthcheck:
      test: [CMD, wget, --quiet, --output-document=/dev/null, "http://127.0.0.1:7474"]
      interval: 5s
      timeout: 5s
      retries: 5
      start_period: 120s

  drivergraph:
    profiles: [cli]
    build:
      context: ..
      dockerfile: docker/Dockerfile
    depends_on:
      neo4j:
        condition: service_healthy
    user: ${DRIVERGRAPH_USER:-1000:1000}
    volumes:
      - ${DRIVERGRAPH_FILES:-.}:/files
    environment:
      DRIVERGRAPH_NEO4J_URI: bolt://neo4j:7687
      DRIVERGRAPH_NEO4J_PASSWORD: ${DRIVERGRAPH_NEO4J_PASSWORD:?}

volumes:
  graph:

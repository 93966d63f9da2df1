# Build from the top of the checkout. compose.yaml does so for both images.

FROM python:3.12-slim AS ctn
COPY pyproject.toml README.md LICENSE /src/
COPY ctn /src/ctn
RUN pip install --no-cache-dir /src && rm -r /src && mkdir -m 1777 /data
# Any user may run it, so whatever is written goes to /data.
ENV HOME=/data USER=ctn CTN_HOME=/data/ctn NUMBA_CACHE_DIR=/data/numba
USER 1000:1000
WORKDIR /work
ENTRYPOINT ["ctn"]
CMD ["--help"]

FROM ctn AS procedures
RUN ctn server plugin /tmp/ctn.jar

FROM neo4j:5.26.30-community AS server
COPY --from=procedures --chown=neo4j:neo4j /tmp/ctn.jar /var/lib/neo4j/plugins/ctn.jar

# Build it from the top of the repository: docker build -f deploy/Dockerfile -t callpath .
FROM debian:bookworm-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates python3-venv \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home callpath \
    && install -d --owner callpath --mode 700 /data \
    && python3 -m venv /opt/callpath

COPY . /source
RUN /opt/callpath/bin/pip install --no-cache-dir --constraint /source/constraints.txt '/source[voice,s3]' \
    && rm -rf /source

ENV PATH=/opt/callpath/bin:/usr/local/bin:/usr/bin:/bin CALLPATH_HOME=/data PYTHONUNBUFFERED=1
USER callpath
WORKDIR /data
# In the image, so that a start needs no download.
RUN callpath fetchmodels

VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --start-period=120s \
    CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz', timeout=5)"]
CMD ["callpath", "serve", "--host", "0.0.0.0"]

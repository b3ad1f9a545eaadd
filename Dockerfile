FROM python:3.11-slim

RUN --mount=type=bind,target=/source pip install --no-cache-dir /source \
    && useradd --create-home --uid 1000 leafwatch \
    && install -d -o leafwatch -g leafwatch -m 700 /data

USER leafwatch
WORKDIR /home/leafwatch
ENV LEAFWATCH_HOME=/data PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8501

# Fails while the recorder is stuck or stopped, but not while Firebase is down.
HEALTHCHECK --interval=60s --timeout=20s --start-period=120s \
    CMD ["python", "-c", "import urllib.request as u; u.build_opener(u.ProxyHandler({})).open('http://127.0.0.1:8501/healthz')"]
STOPSIGNAL SIGINT
ENTRYPOINT ["leafwatch"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8501", "--no-browser"]

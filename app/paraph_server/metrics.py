"""Prometheus metrics. No label names a tenant, a key or a writer."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

REGISTRY = CollectorRegistry()
ProcessCollector(registry=REGISTRY)

REQUEST_SECONDS = Histogram(
    "paraph_request_seconds", "Time to answer a request.", ["method", "route", "status"], registry=REGISTRY
)
VERIFICATIONS = Counter("paraph_verifications", "Verifications made.", ["modality", "decision"], registry=REGISTRY)
FLAGS = Counter("paraph_flags", "Flags raised on probes.", ["flag"], registry=REGISTRY)
SAMPLES_ISSUED = Counter("paraph_samples_issued", "Synthetic samples issued.", ["kind"], registry=REGISTRY)
JOBS = Gauge("paraph_jobs", "Jobs queued and running.", ["lane", "status"], registry=REGISTRY)
WORKERS = Gauge("paraph_workers", "Workers that take this lane's jobs.", ["lane"], registry=REGISTRY)
CACHE_BYTES = Gauge("paraph_cache_bytes", "Size of this process's cache.", registry=REGISTRY)

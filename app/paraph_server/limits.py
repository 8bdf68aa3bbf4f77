"""The service's own limits. Those on a file are in `paraph.limits`, and `GET /models` states both."""

MAX_BODY_BYTES = 128 * 2**20
MAX_JSON_VALUES = 2_000_000
MAX_REQUESTS_IN_PROGRESS = 256
MAX_PENDING_PER_WRITER = 20
MAX_QUEUED_JOBS_PER_WRITER = 10
# As arrays, which a file of a few kilobytes can fill with megabytes. Verifying and training hold them all at once.
MAX_DECODED_BYTES_PER_WRITER = 128 * 2**20

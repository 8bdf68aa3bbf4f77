"""How much input is accepted. Each limit is checked before the work that it bounds."""

from paraph.errors import SignatureError

MAX_FILE_BYTES = 64 * 2**20
MAX_PEN_BYTES = 8 * 2**20
MAX_PIXELS = 64_000_000
MAX_PAGES = 500
MAX_DRAWING_SECONDS = 20
MAX_DRAWING_MEMORY = 768 * 2**20
MAX_POINTS = 50_000
MAX_STROKES = 1_000
MAX_NESTING = 32
MAX_FILES_PER_REQUEST = 100
MAX_SAMPLES_PER_WRITER = 200

# Not a refusal: larger ink is shrunk to this side, which is 600 dpi for a signature 8 cm wide.
MAX_SIDE = 2048


def require_at_most(count: int, limit: int, unit: str) -> None:
    """Refuse with the code `too_many_<unit>`."""
    if count > limit:
        raise SignatureError(f"too_many_{unit}", f"The file has {count:,} {unit}, and the limit is {limit:,}.")

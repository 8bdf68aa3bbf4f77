"""Drawing in a child process, since a small PDF or SVG can ask for any time and memory."""

import resource
import subprocess
import sys
import threading

from paraph.errors import SignatureError
from paraph.limits import MAX_DRAWING_MEMORY, MAX_DRAWING_SECONDS

_AT_ONCE = threading.BoundedSemaphore(3)  # one more than a tenant of the service may use


def output_of(module: str, data: bytes, *arguments: str, drawn: str) -> bytes:
    """Run a module of this package with `data` as its input. `drawn` names the thing for a refusal."""
    command = [sys.executable, "-P", "-m", f"{__package__}.{module}", *arguments]
    try:
        with _AT_ONCE:
            child = subprocess.run(command, input=data, capture_output=True, timeout=MAX_DRAWING_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        child = None
    if child is None or child.returncode < 0:
        message = f"The {drawn} needs too much time or memory to draw. Send the signature as an image."
        raise SignatureError("too_complex", message)
    child.check_returncode()
    return child.stdout


def limit_own_memory() -> None:
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_DRAWING_MEMORY, MAX_DRAWING_MEMORY))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

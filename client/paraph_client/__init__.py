"""Python client for Paraph, the signature synthesis and verification service."""

from paraph_client.client import Paraph, ReadOptions, SampleOptions
from paraph_client.dataset import SyntheticDataset
from paraph_client.errors import JobFailedError, ParaphError, RefusedError, UnreachableError, WaitTimeoutError
from paraph_client.replies import (
    Checkpoint,
    Enrolment,
    Inspection,
    Job,
    Report,
    Review,
    Sample,
    Verification,
    Writer,
    WriterSummary,
)
from paraph_client.synthesis import Synthesis, SyntheticSample
from paraph_client.uploads import SignatureInput

__all__ = [
    "Checkpoint",
    "Enrolment",
    "Inspection",
    "Job",
    "JobFailedError",
    "Paraph",
    "ParaphError",
    "ReadOptions",
    "RefusedError",
    "Report",
    "Review",
    "Sample",
    "SampleOptions",
    "SignatureInput",
    "Synthesis",
    "SyntheticDataset",
    "SyntheticSample",
    "UnreachableError",
    "Verification",
    "WaitTimeoutError",
    "Writer",
    "WriterSummary",
]

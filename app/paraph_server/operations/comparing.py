"""One comparison, as verification and enrolment both make it."""

from paraph import Verdict, Verifier
from paraph.io.samples import Sample
from paraph.types import Signature
from paraph.verification.decisions import DEFAULT_OPERATING_POINT, OperatingPoint, Thresholds
from paraph_server.service import Service
from paraph_store import calibration


def compare(
    service: Service, verifier: Verifier, probe: Sample | Signature, point: OperatingPoint = DEFAULT_OPERATING_POINT
) -> Verdict:
    """By the calibrated thresholds, if there are any."""
    prepared = verifier.prepared(probe.modality)
    with service.database.read() as connection:
        fitted = calibration.find(connection, prepared.modality, verifier.model, prepared.count)
    return verifier.verify(probe, point, thresholds=fitted and Thresholds(*fitted))

"""Issuing synthetic samples. Each is fingerprinted before it leaves, so that it is recognised if it comes back."""

import base64
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import orjson

from paraph import Synthesizer, catalog
from paraph.io.pictures import contact_sheet
from paraph.io.writing import ENCODINGS, Written, default_encoding, write
from paraph.protocols import SampleRequest
from paraph.types import Modality, Signature
from paraph.verification.fingerprints import fingerprint
from paraph_server import metrics
from paraph_server.errors import Refusal
from paraph_server.operations import trained, writers
from paraph_server.operations.writers import Enrolled
from paraph_server.schemas.samples import Encoding
from paraph_server.schemas.synthesis import SynthesisSettings
from paraph_server.service import Service
from paraph_store import audit, fingerprints
from paraph_store import writers as stored_writers
from paraph_store.audit import Caller
from paraph_store.checkpoints import StoredCheckpoint
from paraph_store.writers import Writer

Made = TypeVar("Made")

_BATCH = 50
_REFERENCES_PICTURED = 12


@dataclass(frozen=True)
class Issuer:
    """A checkpoint, loaded for one caller."""

    service: Service
    caller: Caller
    writer: Writer
    checkpoint: StoredCheckpoint
    synthesizer: Synthesizer

    def issue(
        self, request: SampleRequest, indexes: range, finish: Callable[[Signature], Made]
    ) -> Iterator[list[tuple[dict[str, Any], Made]]]:
        """Batches of manifest rows, each with what `finish` made of the sample."""
        service, cipher = self.service, stored_writers.cipher(self.service.store, self.writer)

        def draw(index: int) -> tuple[dict[str, Any], Made, bytes]:
            sample = self.synthesizer.draw(request, index)
            sources = [self.checkpoint.reference_ids[position] for position in sample.sources]
            row = {"index": index, "kind": request.kind, "seed": request.seed, "sources": sources}
            return row, finish(sample.signature), fingerprint(sample.signature)

        # Images are drawn in libraries that release the GIL.
        mapped = service.drawing.map if self.checkpoint.modality == "image" else map
        for start in range(0, len(indexes), _BATCH):
            drawn = list(mapped(draw, indexes[start : start + _BATCH]))
            with service.database.write() as connection:
                locked = writers.lock(connection, self.writer)
                fingerprints.add(connection, locked, cipher, "issued", [one for _, _, one in drawn])
                if start == 0:
                    what = {"checkpoint": self.checkpoint.id, "kind": request.kind, "seed": request.seed}
                    audit.record(
                        service.store, connection, self.caller, "synthesize", locked.name, n=len(indexes), **what
                    )
            metrics.SAMPLES_ISSUED.labels(request.kind).inc(len(drawn))
            yield [(row, made) for row, made, _ in drawn]

    def sheet(self, requests: list[SampleRequest], indexes: range) -> bytes:
        used = set(self.checkpoint.reference_ids[:_REFERENCES_PICTURED])

        def pictured() -> list[Enrolled]:
            writer = writers.find(self.service, self.caller, self.writer.name)
            chosen = (sample for sample in writers.listed(self.service, writer) if sample.id in used)
            return [Enrolled(sample, writers.read(self.service, writer, sample)) for sample in chosen]

        real = writers.retrying(pictured)
        writers.record_shown(self.service, self.caller, self.writer, [one.sample.id for one in real], "sheet")
        rows = {"References": [one.signature for one in real]}
        for request in requests:
            batches = self.issue(request, indexes, lambda signature: signature)
            rows[f"Synthetic {request.kind}"] = [signature for batch in batches for _, signature in batch]
        return contact_sheet({title: row for title, row in rows.items() if row})


def issuer(
    service: Service, caller: Caller, name: str, modality: Modality | None, model: str | None, checkpoint_id: str | None
) -> Issuer:
    def attempt() -> Issuer:
        writer = writers.find(service, caller, name)
        if checkpoint_id:
            stored = trained.by_id(service, writer, checkpoint_id)
            if stored.series != (modality or stored.modality, model or stored.model):
                detail = f"Checkpoint {stored.id} is of model {stored.model}, for {stored.modality} signatures."
                raise Refusal(422, "checkpoint_mismatch", detail)
        else:
            chosen = _modality(service, writer, modality, model)
            wanted = model or trained.usual_model(service, writer, chosen)
            stored = trained.latest(service, writer, chosen, wanted) or trained.await_training(
                service, caller, "synthesize", writer, chosen, wanted
            )
        return Issuer(service, caller, writer, stored, trained.synthesizer(service, writer, stored))

    return writers.retrying(attempt)


def _modality(service: Service, writer: Writer, modality: Modality | None, model: str | None) -> Modality:
    present = writers.require_modality(service, writer, modality)
    suited = [entry.modality for entry in catalog.GENERATORS if entry.name == model and entry.modality in present]
    if len(suited or present) > 1:
        detail = f"Writer {writer.name!r} has image and pen references. Add modality=image or modality=pen."
        raise Refusal(422, "modality_needed", detail)
    return (suited or present)[0]


def choose_encoding(modality: Modality, encoding: Encoding | None) -> Encoding:
    if encoding and encoding not in ENCODINGS[modality]:
        detail = f"An {modality} signature can be encoded as {', '.join(ENCODINGS[modality])}."
        raise Refusal(422, "encoding_unavailable", detail)
    return encoding or cast(Encoding, default_encoding(modality))


@dataclass(frozen=True)
class Order:
    issuer: Issuer
    request: SampleRequest
    indexes: range
    encoding: Encoding
    transparent: bool

    @property
    def settings(self) -> dict[str, Any]:
        stored = self.issuer.checkpoint
        made_by = {"modality": stored.modality, "model": stored.model, "checkpoint": stored.id}
        given = vars(self.request) | {"writer_id": self.issuer.writer.name, "encoding": self.encoding}
        return SynthesisSettings.model_validate(made_by | given).model_dump()

    def json(self) -> Iterator[bytes]:
        """A `Synthesis`, in pieces."""
        before = orjson.dumps(self.settings)[:-1] + b',"samples":['
        for batch in self._written():
            yield before + orjson.dumps([row | self._inline(written) for row, written in batch])[1:-1]
            before = b","
        yield b"]}"

    def files(self) -> Iterator[list[tuple[str, bytes]]]:
        rows = []
        for batch in self._written():
            named = [(f"{row['kind']}/{row['index']:05d}.{written.extension}", row, written) for row, written in batch]
            rows += [{"file": name} | row for name, row, _ in named]
            yield [(name, written.data) for name, _, written in named]
        manifest = self.settings | {"synthetic": True, "samples": rows}
        yield [("manifest.json", orjson.dumps(manifest, option=orjson.OPT_INDENT_2))]

    def _written(self) -> Iterator[list[tuple[dict[str, Any], Written]]]:
        def finish(signature: Signature) -> Written:
            return write(signature, self.encoding, synthetic=True, transparent=self.transparent)

        return self.issuer.issue(self.request, self.indexes, finish)

    def _inline(self, written: Written) -> dict[str, object]:
        if self.encoding == "png":
            return {"image": base64.b64encode(written.data).decode()}
        return {"pen": orjson.Fragment(written.data)} if self.encoding == "json" else {"text": written.data.decode()}

"""How many copies, parts and synthetic samples are recognised, and how many fresh signatures are taken for one."""

from collections import defaultdict

import numpy as np

from benchmarks.results.copies import disguised, is_rescan
from benchmarks.results.study import COUNTS, MODALITIES, Corpus, Study
from benchmarks.results.tables import Tables
from paraph import Sample, Synthesizer, Verifier, Writer, read
from paraph.evaluation.disguises import WARPS, shortened, warped
from paraph.verification.fingerprints import Index, fingerprint

Counts = dict[tuple[str, str], list[bool]]

REFERENCES = 5
COPIES = 2  # of each writer's signatures, in every disguise
ISSUED = 200
PARTS = {"The last quarter missing": (0, 0.75), "The first quarter missing": (0.25, 1)}


def measure(corpus: Corpus) -> Counts:
    counts: Counts = defaultdict(list)
    rng = np.random.default_rng(0)
    for writer in corpus.writers(with_duplicates=True):
        if len(writer.genuine) > REFERENCES:
            _measure_writer(writer, counts, rng)
    return dict(counts)


def _measure_writer(writer: Writer, counts: Counts, rng: np.random.Generator) -> None:
    genuine = [sample.signature for sample in writer.genuine]
    references, later = genuine[:REFERENCES], genuine[REFERENCES:]
    verifier, synthesizer = Verifier.fit(references), Synthesizer.fit(references)
    samples = [each for kind in synthesizer.kinds for each in synthesizer.sample(ISSUED // 2, kind, seed=0)]
    issued = Index([fingerprint(sample.signature) for sample in samples])
    seen = Index([fingerprint(reference) for reference in references])

    for probe in later:
        earlier, verdict = seen.find(fingerprint(probe)), verifier.verify(probe)
        rescan = earlier is not None and is_rescan(probe, genuine[earlier])
        counts["fresh", "Second scans of one sheet, left out of the other rows"].append(rescan)
        if not rescan:
            counts["fresh", "Flagged `replay`"].append(earlier is not None or "replay" in verdict.flags)
            known = issued.find(fingerprint(probe)) is not None
            counts["fresh", "Flagged `synthetic`"].append(known or "synthetic" in verdict.flags)
            counts["fresh", "Noted as incomplete"].append(any(note.code == "incomplete" for note in verdict.notes))
        seen.add([fingerprint(probe)])

    for at in rng.choice(len(later), COPIES):
        for name, data in disguised(later[at], rng).items():
            counts["probe", name].append(seen.find(fingerprint(read(data).signature)) is not None)
    for at in rng.choice(ISSUED // 2, COPIES):
        for name, data in disguised(samples[at].signature, rng).items():
            back = read(data)
            counts["issued", name].append(back.synthetic or issued.find(fingerprint(back.signature)) is not None)
            counts["elsewhere", name].append(not verifier.verify(back))
    for count, own in zip(COUNTS, (Verifier.fit(references[:1]), verifier), strict=True):
        for name in WARPS:
            copy = warped(references[rng.integers(count)], name, rng)
            counts["warped", name].append(not own.verify(Sample(copy).to_bytes()))
        for name, shares in PARTS.items():
            part = shortened(later[rng.integers(len(later))], *shares)
            counts["warped", name].append(not own.verify(read(Sample(part).to_bytes()).signature))


def tables(study: Study) -> Tables:
    found = study.map(measure, study.corpora)
    modalities = list(filter(study.of, MODALITIES))

    def pooled(modality: str, group: str) -> dict[str, list[bool]]:
        joined = defaultdict(list)
        for corpus in study.of(modality):
            for (own, name), values in found[corpus,].items():
                joined[name] += values if own == group else []
        return {name: values for name, values in joined.items() if values}

    def share(values: list[bool]) -> str:
        return f"{100 * np.mean(values):.1f}"

    titles = [MODALITIES[modality] for modality in modalities]
    for table, group, title in (("false-flags", "fresh", "Fresh genuine probes"), ("warps", "warped", "Not accepted")):
        columns = [pooled(modality, group) for modality in modalities]
        rows = ([name, *(f"{share(own[name])}% of {len(own[name]):,}" for own in columns)] for name in columns[0])
        yield table, [[title, *titles], *rows]
    for modality in modalities:
        columns = [pooled(modality, group) for group in ("probe", "issued", "elsewhere")]
        count = len(next(iter(columns[0].values())))
        header = [f"{MODALITIES[modality]}: percent of {count}", "Earlier probe, flagged", "Issued sample, flagged"]
        rows = ([name, *(share(own[name]) for own in columns)] for name in columns[0])
        yield f"{modality}-copies", [[*header, "Sample made elsewhere, not accepted"], *rows]

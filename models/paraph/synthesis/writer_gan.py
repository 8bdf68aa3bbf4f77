"""The default generator: a GAN that makes changes to the references, since one that paints them memorises them."""

from dataclasses import asdict, dataclass, replace

import numpy as np

from paraph.protocols import Monitor, TrainingOptions, TrainingSet
from paraph.synthesis.latent.network import CodeGenerator
from paraph.synthesis.layout import Layout
from paraph.synthesis.sampler import WriterSampler
from paraph.synthesis.sketch import most_typical, nearest_others
from paraph.synthesis.source import Source
from paraph.training.checkpoint import Checkpoint

_PARTNERS = 4
_ANALYSIS_SHARE, _TRAINING_SHARE, _RESIDUALS_SHARE = 0.3, 0.6, 0.1  # of the progress


@dataclass(frozen=True)
class WriterGan:
    """Without `learns`, it is the prior alone: each reference varies by itself, as the population's signatures do."""

    medium: type[Source]
    learns: bool

    def train(self, data: TrainingSet, options: TrainingOptions, monitor: Monitor) -> Checkpoint:
        forms = []
        for reference in data.references:
            forms.append(self.medium.analyse(reference))
            monitor.progress(_ANALYSIS_SHARE * len(forms) / len(data.references))
        anchor = most_typical(data.references)
        layout = self.medium.layout_of(forms[anchor])
        sources = [self.medium(form, layout, np.zeros(self.medium.code_size)) for form in forms]
        network = CodeGenerator.prior(self.medium.code_size)
        losses: dict[str, list[float]] = {}
        if self.learns:
            from paraph.synthesis.latent.gan import EPOCHS, train_codes  # imports torch, which serving does without

            codes = np.array(
                [s.code if i == anchor else -s.code_towards(sources[anchor]) for i, s in enumerate(sources)]
            )
            codes -= codes.mean(axis=0)
            epochs, progress = options.epochs or EPOCHS, monitor.stage(_ANALYSIS_SHARE, _TRAINING_SHARE).progress
            network, losses = train_codes(codes, options.seed, epochs, monitor.device, progress)
            sources = [replace(source, code=code) for source, code in zip(sources, codes, strict=True)]

        parts = {
            "network": Checkpoint(network.weights, {"known": network.known}),
            "layout": Checkpoint({k: np.asarray(v) for k, v in asdict(layout).items()}),
        }
        for i, partners in enumerate(nearest_others(data.references, _PARTNERS if self.learns else 0)):
            tensors = {"code": sources[i].code}
            if partners:
                tensors["residuals"] = np.array([sources[i].residual_towards(sources[j]) for j in partners], np.float32)
            parts |= {f"form.{i}": forms[i], f"relations.{i}": Checkpoint(tensors, {"partners": partners})}
            monitor.progress(1 - _RESIDUALS_SHARE + _RESIDUALS_SHARE * (i + 1) / len(sources))
        return Checkpoint.join(parts, references=len(sources), losses=losses)

    def load(self, checkpoint: Checkpoint) -> WriterSampler:
        stored = checkpoint.part("layout").tensors
        layout = Layout(stored["axes"], stored["spread"], float(stored["looseness"]))
        sources = []
        for i in range(checkpoint.manifest["references"]):
            relations = checkpoint.part(f"relations.{i}")
            partners = tuple(relations.manifest["partners"])
            source = self.medium(checkpoint.part(f"form.{i}"), layout, partners=partners, **relations.tensors)
            sources.append(source)
        prepared = [source.prepared() for source in (self.medium.compared(sources) if self.learns else sources)]
        network = checkpoint.part("network")
        return WriterSampler(prepared, CodeGenerator(network.tensors, network.manifest["known"]))

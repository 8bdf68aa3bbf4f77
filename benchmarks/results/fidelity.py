"""Whether synthetic samples vary as real ones do, and look like them close up. Each list has an entry a writer."""

from collections.abc import Sequence

import cv2
import numpy as np
from scipy.spatial.distance import cdist
from scipy.stats import mannwhitneyu

from paraph.evaluation.classifiers.ridge import describe
from paraph.ink.rendering import grey
from paraph.types import Floats, PenSignature, Signature

Groups = Sequence[Sequence[Signature]]

QUANTILES = (0.1, 0.3, 0.5, 0.7, 0.9)
SCALES = (1.5, 3.0)  # pixels; finer ones would see only the resampling
FOLDS, RIDGE = 4, 0.1


def spread(references: Groups, real: Groups, made: Groups) -> float:
    """The distance to the nearest reference, synthetic over real."""

    def nearest(samples: Sequence[Signature], own: Sequence[Signature]) -> float:
        return float(np.median(cdist(describe(samples), describe(own)).min(axis=1)))

    return float(
        np.median([nearest(m, own) / nearest(r, own) for own, r, m in zip(references, real, made, strict=True)])
    )


def variety(real: Groups, made: Groups) -> float:
    """The distance to the nearest other sample, synthetic over real."""

    def nearest(samples: Sequence[Signature]) -> float:
        rows = describe(samples)
        return float(np.median(np.sort(cdist(rows, rows))[:, 1]))

    return float(np.median([nearest(m) / nearest(r) for r, m in zip(real, made, strict=True) if len(r) > 1]))


def real_or_synthetic_auc(real: Groups, made: Groups) -> float:
    """Of a linear classifier on texture or motion, for writers that it was not fitted to."""
    rows = [
        (_texture(one), label, w % FOLDS)
        for label, side in ((-1, real), (1, made))
        for w, own in enumerate(side)
        for one in own
    ]
    inputs, labels, folds = map(np.array, zip(*rows, strict=True))
    inputs = (inputs - inputs.mean(axis=0)) / (inputs.std(axis=0) + 1e-9)
    scores = np.empty(len(labels))
    for fold in set(folds):
        x, y = inputs[folds != fold], labels[folds != fold]
        scores[folds == fold] = inputs[folds == fold] @ np.linalg.solve(
            x.T @ x + RIDGE * len(x) * np.eye(x.shape[1]), x.T @ y
        )
    synthetic, natural = scores[labels > 0], scores[labels < 0]
    return float(mannwhitneyu(synthetic, natural).statistic / (len(synthetic) * len(natural)))


def _texture(signature: Signature) -> Floats:
    if isinstance(signature, PenSignature):
        strokes = [np.array([signature.x[stroke], signature.y[stroke]]) for stroke in signature.strokes]
        sizes = [np.concatenate([np.hypot(*np.diff(own, order)) for own in strokes] + [[0]]) for order in (1, 2, 3)]
        return np.concatenate([np.quantile(np.sqrt(size / sizes[0].mean()), QUANTILES) for size in sizes])
    darkness, found = 255 - grey(signature).astype(np.float32), []
    for scale in SCALES:
        soft = cv2.GaussianBlur(darkness, (0, 0), scale)
        inked = soft > soft.max() / 4
        found += [
            soft[inked],
            np.hypot(*np.gradient(soft))[inked] / soft[inked],
            cv2.Laplacian(soft, -1)[inked] / soft[inked],
        ]
    return np.concatenate([np.quantile(values, QUANTILES) for values in found])

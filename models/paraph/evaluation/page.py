"""An evaluation as one HTML page that loads nothing else."""

import base64
import io
import warnings
from importlib.resources import files

import jinja2
import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import ndtri

from paraph.evaluation.errors import Errors, VerifierResult
from paraph.evaluation.gain import SAMPLES
from paraph.evaluation.report import Evaluation

_DET_TICKS = np.array([0.1, 0.3, 1, 2, 5, 10, 20, 40, 60])
_MOST_NAMED, _LONGEST_NAME = 60, 16


def render(evaluation: Evaluation) -> str:
    source = files(__package__).joinpath("page.html").read_text("utf-8")
    template = jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    results = evaluation.verification
    return str(template.render(evaluation=evaluation, samples=SAMPLES, det=_det(results), writers=_writers(results)))


def _det(results: list[VerifierResult]) -> str:
    def scaled(percent: list[float] | np.ndarray) -> np.ndarray:
        return np.asarray(ndtri(np.clip(np.divide(percent, 100), 1e-5, 1 - 1e-5)))

    figure, axes = _figure(6, 5.4)
    for colour, result in enumerate(results):
        for kind, errors, line in (("skilled", result.skilled, "-"), ("random", result.random, "--")):
            if errors:
                rates = scaled(errors.det["false_accept"]), scaled(errors.det["false_reject"])
                axes.plot(*rates, line, color=f"C{colour}", label=f"{kind}, {_references(result)}")
    ticks, labels = scaled(_DET_TICKS), [f"{tick:g}" for tick in _DET_TICKS]
    ends = ticks[0] - 0.2, ticks[-1]
    axes.plot(ends, ends, color="0.75", linewidth=0.8)
    axes.set_xticks(ticks, labels)
    axes.set_yticks(ticks, labels)
    axes.set(xlim=ends, ylim=ends, aspect=1, xlabel="Forgeries accepted (%)", ylabel="Genuine not accepted (%)")
    return _address(figure, axes)


def _writers(results: list[VerifierResult]) -> str:
    shown: list[tuple[VerifierResult, Errors]] = [(each, e) for each in results if (e := each.skilled or each.random)]
    names = sorted(shown[0][1].writers, key=lambda name: [errors.writers.get(name, 0) for _, errors in shown])[::-1]
    figure, axes = _figure(9, 3.8)
    for (result, errors), marker in zip(shown, "osD^v" * len(shown), strict=False):
        rates = [errors.writers.get(name, np.nan) for name in names]
        label = f"{'skilled' if result.skilled else 'random'}, {_references(result)}"
        axes.plot(rates, marker, markersize=4, clip_on=False, label=label)
    if len(names) <= _MOST_NAMED:
        labels = [name if len(name) <= _LONGEST_NAME else f"…{name[1 - _LONGEST_NAME :]}" for name in names]
        axes.set_xticks(range(len(names)), labels, rotation=90, fontsize=8, parse_math=False)
    axes.set(xlabel="Writers, hardest first", ylabel="EER (%)", ylim=(0, max(axes.get_ylim()[1], 1)))
    return _address(figure, axes)


def _references(result: VerifierResult) -> str:
    return f"{result.references} reference{'s' * (result.references != 1)}"


def _figure(width: float, height: float) -> tuple[Figure, Axes]:
    figure = Figure((width, height), layout="constrained")
    axes = figure.subplots()
    axes.grid(color="0.92")
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _address(figure: Figure, axes: Axes) -> str:
    axes.legend(frameon=False, loc="upper right")
    # As text, the labels are drawn by the browser, which has fonts for any writer's name.
    svg = io.BytesIO()
    with rc_context({"svg.fonttype": "none"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(svg, format="svg")
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"

import subprocess
import sys

import pytest
import torch
from torch import nn

from paraph import catalog
from paraph.errors import ModelError
from paraph.papers.barros import networks
from paraph.papers.barros.recipe import Recipe
from paraph.papers.barros.trainer import late_epochs


def recipe(model, images=5, **options):
    return Recipe.of(model, catalog.generator(model, "image").parse_options(options), images)


def convolution_shapes(network, *shape):
    values, shapes = torch.empty(1, *shape, device="meta"), []
    for layer in network:
        values = layer(values)
        if isinstance(layer, nn.Conv2d | nn.ConvTranspose2d):
            shapes.append(tuple(values.shape[1:]))
    return shapes


def parameters(network):
    return sum(parameter.numel() for parameter in network.parameters())


def test_dcgan_has_the_layers_of_tables_a1_and_a2():
    paper = recipe("dcgan", preset="paper")
    hidden = [(512, 4, 4), (256, 8, 8), (128, 16, 16), (64, 32, 32)]
    assert convolution_shapes(networks.generator(paper), 100) == [*hidden, (3, 64, 64)]
    assert convolution_shapes(networks.discriminator(paper), 3, 64, 64) == [*hidden[::-1], (1, 1, 1)]
    assert (parameters(networks.generator(paper)), parameters(networks.discriminator(paper))) == (3_576_704, 2_765_696)


def test_cdcgan_has_the_layers_of_tables_a3_and_a4():
    paper = recipe("cdcgan", preset="paper")
    hidden = [(2048, 4, 4), (1024, 8, 8), (512, 16, 16), (256, 32, 32), (128, 64, 64), (64, 128, 128)]
    assert convolution_shapes(networks.generator(paper), 101) == [*hidden, (3, 256, 256)]
    assert convolution_shapes(networks.discriminator(paper), 3, 256, 256) == [*hidden[::-1], (1, 1, 1)]
    assert [round(parameters(build(paper)) / 1e6) for build in (networks.generator, networks.discriminator)] == [48, 45]


@pytest.mark.parametrize("size", ["64x64", "128x128", "160x256", "256x256"])
@pytest.mark.parametrize(("preprocessing", "channels"), [("resize", 3), ("centre", 1)])
@pytest.mark.parametrize(
    ("model", "options", "inputs", "outputs"),
    [
        ("gan", {}, 100, 1),
        ("dcgan", {}, 100, 1),
        ("cdcgan", {}, 101, 1),
        ("infodcgan", {"variant": "adjusted"}, 102, 1),
        ("infodcgan", {"variant": "original"}, 102, 2),
    ],
)
def test_every_model_fits_every_size(model, options, inputs, outputs, size, preprocessing, channels):
    chosen = recipe(model, size=size, width=8, preprocessing=preprocessing, **options)
    assert networks.draw_latents(chosen, 1, torch.Generator()).shape == (1, inputs)
    image = networks.generator(chosen)(torch.empty(1, inputs, device="meta"))
    assert image.shape == (1, channels, *map(int, size.split("x")))
    assert networks.discriminator(chosen)(image).shape == (1, outputs)


def test_the_paper_preset_has_the_settings_of_the_thesis():
    paper = recipe("cdcgan", preset="paper")
    assert (paper.epochs, paper.learning_rate, paper.momentum) == (200, 1e-4, 0.9)
    assert recipe("infodcgan", preset="paper").epochs == 400


@pytest.mark.parametrize("images", [1, 5, 20, 200])
def test_the_narrow_preset_takes_as_many_steps_for_any_number_of_images(images):
    assert recipe("cdcgan", images, preset="narrow").epochs * images == 3000


def test_late_epochs_are_those_of_the_thesis_and_fewer_for_large_generators():
    assert late_epochs(200, 1_000_000) == list(range(155, 201, 5))
    assert late_epochs(200, 48_000_000) == [175, 200]
    assert late_epochs(1, 1_000_000) == [1]


@pytest.mark.parametrize("size", [128, "128", "128x128", "128X128"])
def test_a_square_size_may_be_given_by_its_side(size):
    assert recipe("dcgan", size=size).rows == 128


@pytest.mark.parametrize(
    ("model", "options", "cause"),
    [
        ("dcgan", {"size": 100}, "size"),
        ("dcgan", {"width": 65}, "width"),
        ("cdcgan", {"epochs": 0}, "epochs"),
        ("cdcgan", {"variant": "original"}, "variant"),
        ("gan", {"size": 256, "width": 64}, "width must be at most 16"),
    ],
)
def test_options_out_of_bounds_are_refused_by_name(model, options, cause):
    with pytest.raises(ModelError, match=cause):
        recipe(model, **options)


def test_validating_options_does_not_import_torch():
    script = "import sys, paraph.papers.options; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0

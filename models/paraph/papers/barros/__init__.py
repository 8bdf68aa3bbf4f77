"""The image GANs of Barros (2018), "Data Augmentation for Offline Handwritten Signature Verification"."""

from paraph.papers.barros.generator import BarrosGenerator

GAN = BarrosGenerator("gan")
DCGAN = BarrosGenerator("dcgan")
CDCGAN = BarrosGenerator("cdcgan")
INFODCGAN = BarrosGenerator("infodcgan")

"""The default image generator moves the references' strokes, and renders their own ink along them again."""

from paraph.synthesis.image.source import ImageSource
from paraph.synthesis.writer_gan import WriterGan

GENERATOR = WriterGan(ImageSource, learns=True)
PRIOR = WriterGan(ImageSource, learns=False)

"""The default image generator moves the references' strokes, and lays their own ink along them again."""

from models.generators.image.source import ImageSource
from models.generators.writer_gan import WriterGan

GENERATOR = WriterGan(ImageSource, learns=True)
PRIOR = WriterGan(ImageSource, learns=False)

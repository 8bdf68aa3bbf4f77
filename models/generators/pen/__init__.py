"""The default pen generator changes the references' movements, and samples them as their device would."""

from models.generators.pen.source import PenSource
from models.generators.writer_gan import WriterGan

GENERATOR = WriterGan(PenSource, learns=True)
PRIOR = WriterGan(PenSource, learns=False)

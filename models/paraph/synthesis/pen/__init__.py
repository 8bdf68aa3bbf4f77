"""The default pen generator changes the references' movements, and samples them as their device would."""

from paraph.synthesis.pen.source import PenSource
from paraph.synthesis.writer_gan import WriterGan

GENERATOR = WriterGan(PenSource, learns=True)
PRIOR = WriterGan(PenSource, learns=False)

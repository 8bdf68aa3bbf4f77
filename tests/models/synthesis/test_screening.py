import numpy as np
import pytest

from paraph.synthesis.screening import departure, strain

LINE = np.column_stack([np.arange(11.0), np.zeros(11)])
INKED = np.arange(11) < 10


def test_moving_the_whole_signature_is_no_departure():
    assert departure(np.full((11, 2), 5.0)) == 0
    assert departure(LINE) == pytest.approx(LINE[:, 0].std() / np.sqrt(2))


@pytest.mark.parametrize(("shift", "share"), [(0.5, 0), (-1.5, 0.1), (2.5, 0.1)])
def test_strain_is_the_share_of_the_line_that_is_folded_or_overstretched(shift, share):
    change = np.zeros_like(LINE)
    change[5:, 0] = shift
    assert strain(LINE, INKED, change) == pytest.approx(share)
    assert strain(LINE, INKED & (np.arange(11) != 4), change) == 0

import pytest

from paraph.evaluation.calibration import supported_share


@pytest.mark.parametrize(
    ("forgeries", "share"), [(0, None), (298, None), (299, 0), (472, 0), (473, 1 / 473), (100_000, 0.00948)]
)
def test_one_percent_needs_299_forgeries_and_more_allow_some_to_pass(forgeries, share):
    assert supported_share(forgeries, 0.01) == pytest.approx(share, abs=1e-5)

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paraph_store.encryption import Cipher
from paraph_store.errors import DamagedError

CIPHER = Cipher(b"one secret")


@settings(derandomize=True, deadline=None)
@given(st.binary(), st.integers(min_value=0))
def test_data_opens_only_whole_in_its_place_and_with_its_key(data, position):
    sealed = CIPHER.seal(data, "here")
    assert CIPHER.open(sealed, "here") == data
    assert CIPHER.seal(data, "here") != sealed
    position %= len(sealed)
    flipped = sealed[:position] + bytes([sealed[position] ^ 1]) + sealed[position + 1 :]
    wrong = [(CIPHER, flipped, "here"), (CIPHER, sealed[:position], "here"), (CIPHER, sealed, "there")]
    for cipher, offered, place in [*wrong, (Cipher(b"another"), sealed, "here")]:
        with pytest.raises(DamagedError):
            cipher.open(offered, place)


def test_a_digest_depends_on_where_its_parts_divide():
    assert CIPHER.digest("ab", "c") != CIPHER.digest("a", "bc")

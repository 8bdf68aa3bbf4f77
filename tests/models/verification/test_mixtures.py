import pytest

from paraph.errors import SignatureError
from paraph.invented import InventedWriter
from paraph.io.folders import WriterFiles
from paraph.io.writing import write
from paraph.verification.mixtures import require_unmixed, strangers_among


@pytest.mark.parametrize("sign", [InventedWriter.sign, InventedWriter.sign_image], ids=["pen", "image"])
@pytest.mark.parametrize(("people", "mixed"), [("11111", False), ("11121", False), ("1414", True), ("456789", True)])
def test_a_group_falls_apart_only_if_two_or_more_are_strangers_to_the_rest(sign, people, mixed):
    pair = strangers_among([sign(InventedWriter(int(person)), number) for number, person in enumerate(people)])
    assert (pair is not None and people[pair[0]] != people[pair[1]]) if mixed else pair is None


@pytest.mark.parametrize("people", ["12" * 10, "1" * 16 + "2" * 4], ids=["in turns", "in blocks"])
def test_a_few_files_of_many_show_it_and_a_bad_file_does_not_hide_it(tmp_path, people):
    paths = [tmp_path / f"{number}.json" for number in range(len(people))]
    for number, person in enumerate(people):
        paths[number].write_bytes(write(InventedWriter(int(person)).sign(number), "json").data if number else b"?")
    with pytest.raises(SignatureError, match="'w' are plainly several people's"):
        require_unmixed([WriterFiles("w", paths)], {})

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paraph.errors import SignatureError
from paraph.io.folders import JOURNAL_NAME, find_writers, natural_order


def survey(root, names):
    for name in names.split():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    return find_writers(root)


LAYOUTS = {
    "one writer": ("10.png 2.png", {"in": ("2.png 10.png", "")}),
    "one writer with labels": ("genuine/a.png forgery/b.png", {"in": ("a.png", "b.png")}),
    "labels in file names": ("a.png forged_1.png forgeron.png", {"in": ("a.png forgeron.png", "forged_1.png")}),
    "a folder each": ("w1/a.png w2/b.png", {"w1": ("a.png", ""), "w2": ("b.png", "")}),
    "labels inside writers": (
        "001/genuine/a.png 001/forgery/b.png 002/Genuine/c.png",
        {"001": ("a.png", "b.png"), "002": ("c.png", "")},
    ),
    "writers inside labels": ("genuine/w1/a.png forgery/w1/b.png", {"w1": ("a.png", "b.png")}),
    "label as a suffix": ("017/a.png 017_forg/b.png", {"017": ("a.png", "b.png")}),
    "flat CEDAR": (
        "original_1_1.png forgeries_1_1.png original_10_1.png",
        {"1": ("original_1_1.png", "forgeries_1_1.png"), "10": ("original_10_1.png", "")},
    ),
    "CEDAR as unpacked": (
        "signatures/full_org/original_1_1.png signatures/full_forg/forgeries_1_1.png signatures/Readme.txt "
        "signatures/full_org/original_2_1.png signatures/full_org/Thumbs.db",
        {"1": ("original_1_1.png", "forgeries_1_1.png"), "2": ("original_2_1.png", "")},
    ),
    "SVC2004": (
        "U1S2.TXT U1S20.TXT U1S21.TXT u2s40.txt U2S1.TXT",
        {"U1": ("U1S2.TXT U1S20.TXT", "U1S21.TXT"), "U2": ("U2S1.TXT", "u2s40.txt")},
    ),
    "both SVC2004 tasks": (
        "Task1/U1S1.TXT Task1/U2S1.TXT Task2/U1S1.TXT Task2/U2S1.TXT",
        {f"Task{task}-U{user}": (f"U{user}S1.TXT", "") for task in (1, 2) for user in (1, 2)},
    ),
    "BHSig260": ("001/H-S-1-G-01.tif 001/H-S-1-F-01.tif", {"001": ("H-S-1-G-01.tif", "H-S-1-F-01.tif")}),
    "GPDS": ("001/c-001-01.jpg 001/cf-001-01.jpg", {"001": ("c-001-01.jpg", "cf-001-01.jpg")}),
    "system litter": ("a.png .DS_Store ._a.png __MACOSX/a.png README.md", {"in": ("a.png", "")}),
    "an earlier output": (f"a.png out/{JOURNAL_NAME} out/genuine/in/b.png", {"in": ("a.png", "")}),
}


@pytest.mark.parametrize(("names", "expected"), LAYOUTS.values(), ids=LAYOUTS)
def test_writers_and_labels_come_from_the_paths(tmp_path, names, expected):
    found = survey(tmp_path / "in", names)
    assert {
        writer.id: tuple(" ".join(path.name for path in paths) for paths in (writer.genuine, writer.forgeries))
        for writer in found.writers
    } == expected
    assert found.ignored == []


def test_the_named_folder_may_itself_be_a_label(tmp_path):
    (writer,) = survey(tmp_path / "w1/forgery", "a.png").writers
    assert (writer.id, writer.genuine, len(writer.forgeries)) == ("w1", [], 1)


def test_loose_files_beside_writers_are_reported_as_ignored(tmp_path):
    found = survey(tmp_path, "labels.csv w1/a.png")
    assert [writer.id for writer in found.writers] == ["w1"]
    assert found.ignored == [tmp_path / "labels.csv"]


def test_two_people_are_never_merged_under_one_id(tmp_path):
    with pytest.raises(SignatureError, match="both be called 'a-b'"):
        survey(tmp_path, "a/b/1.png a-b/1.png")


def test_a_link_back_to_a_parent_is_not_followed(tmp_path):
    (tmp_path / "loop").symlink_to(tmp_path)
    assert [writer.genuine for writer in survey(tmp_path, "a.png").writers] == [[tmp_path / "a.png"]]


def test_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(SignatureError, match="holds no files"):
        find_writers(tmp_path)


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.integers(0, 10**6)), st.text(st.characters(categories=["L", "P"]), max_size=5))
def test_numbered_names_sort_by_number(numbers, prefix):
    names = [f"{prefix}{number}.png" for number in numbers]
    assert sorted(names, key=natural_order) == [f"{prefix}{number}.png" for number in sorted(numbers)]

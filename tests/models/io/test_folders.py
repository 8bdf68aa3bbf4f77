from pathlib import Path, PurePath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paraph.errors import SignatureError
from paraph.io.folders import JOURNAL_NAME, find_writers, natural_order
from paraph.io.layouts.inferred import inferred


def survey(root, names, layout=()):
    """A + in a name stands for a space."""
    for name in (name.replace("+", " ") for name in names.split()):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    return find_writers(root, layout)


def files_by_writer(found):
    return {
        writer.id: tuple(" ".join(path.name for path in paths) for paths in (writer.genuine, writer.forgeries))
        for writer in found.writers
    }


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
    **{
        f"forgeries in {folder}": (f"w/real/a.png w/{folder}/b.png", {"w": ("a.png", "b.png")})
        for folder in ("forge", "Simulated", "skilled_forgeries", "SkilledForgery", "Forged+Signatures", "random")
    },
    "label as a prefix": ("real_7/a.png fake_7/b.png", {"7": ("a.png", "b.png")}),
    "a title with a label in it": (
        "signature_forgery/real/a.png signature_forgery/fake/b.png",
        {"signature_forgery": ("a.png", "b.png")},
    ),
    "a writer called simple": ("simple/a.png w/b.png", {"simple": ("a.png", ""), "w": ("b.png", "")}),
    "sessions": ("w/session1/a.png w/Session+2/b.png", {"w": ("a.png b.png", "")}),
    "UTSig": (
        "Genuine/1/a.tif Genuine/2/b.tif Forgery/Simple/1/c.tif Forgery/Opposite+Hand/1/d.tif Forgery/Skilled/2/e.tif",
        {"1": ("a.tif", "d.tif c.tif"), "2": ("b.tif", "e.tif")},
    ),
    "forgeries by forger": (
        "w1/genuine/a.png w2/genuine/b.png w1/forgery/w2/c.png",
        {"w1": ("a.png", "c.png"), "w2": ("b.png", "")},
    ),
    "SigComp2009": (
        "NFI-00101001.png NFI-00201002.png NFI-00201001.png",
        {"001": ("NFI-00101001.png", "NFI-00201001.png"), "002": ("NFI-00201002.png", "")},
    ),
    "SigComp2009 with no prefix": (
        "real/00101001.png real/00201002.png forge/02101001.png forge/02101002.png",
        {"001": ("00101001.png", "02101001.png"), "002": ("00201002.png", "02101002.png")},
    ),
    "SigComp2011 for training": (
        "Offline+Genuine/001_01.png Offline+Genuine/002_01.png Offline+Forgeries/0102001_01.png "
        "Online+Forgeries/170_002_01.HWR",
        {"001": ("001_01.png", "0102001_01.png"), "002": ("002_01.png", "170_002_01.HWR")},
    ),
    "SigComp2011 for testing": (
        "Reference(646)/013/13_013.HWR Questioned(1287)/013/01_013.HWR Questioned(1287)/013/01_182_013.HWR "
        "Questioned(1287)/013/02_0113013.PNG",
        {"013": ("01_013.HWR 13_013.HWR", "01_182_013.HWR 02_0113013.PNG")},
    ),
    "SUSIG": (
        "GENUINE/SESSION1/001_1_1.sig GENUINE/SESSION2/001_2_1.sig GENUINE/SESSION1/002_1_1.sig FORGERY/002_f_1.sig "
        "VALIDATION/VALIDATION_GENUINE/012_1_1.sig VALIDATION/VALIDATION_FORGERY/012_f_1.sig",
        {
            "001": ("001_1_1.sig 001_2_1.sig", ""),
            "002": ("002_1_1.sig", "002_f_1.sig"),
            "VALIDATION": ("012_1_1.sig", "012_f_1.sig"),
        },
    ),
    "MCYT": ("0002v00.bmp 0003_0002f00.bmp", {"0002": ("0002v00.bmp", "0003_0002f00.bmp")}),
    "MOBISIG": (
        "USER1/SIGN_GEN_USER1_USER1_1.csv USER1/SIGN_FOR_USER1_USER2_1.csv",
        {"USER1": ("SIGN_GEN_USER1_USER1_1.csv", "SIGN_FOR_USER1_USER2_1.csv")},
    ),
    "writer and label in the name": (
        "a_g_1.png a_f_1.png b_genuine_1.png b_forged_1.png",
        {"a": ("a_g_1.png", "a_f_1.png"), "b": ("b_genuine_1.png", "b_forged_1.png")},
    ),
    "dates": ("20240115.png 20250115.png", {"in": ("20240115.png 20250115.png", "")}),
    "counters": ("001_1.png 002_1.png", {"in": ("001_1.png 002_1.png", "")}),
    "numbers within a writer's folder": (
        "w1/001_1.png w1/001_2.png w1/002_1.png w1/002_2.png w2/a.png",
        {"w1": ("001_1.png 001_2.png 002_1.png 002_2.png", ""), "w2": ("a.png", "")},
    ),
    "system litter": ("a.png .DS_Store ._a.png __MACOSX/a.png README.md", {"in": ("a.png", "")}),
    "an earlier output": (f"a.png out/{JOURNAL_NAME} out/genuine/in/b.png", {"in": ("a.png", "")}),
}


@pytest.mark.parametrize(("names", "expected"), LAYOUTS.values(), ids=LAYOUTS)
def test_writers_and_labels_come_from_the_paths(tmp_path, names, expected):
    found = survey(tmp_path / "in", names)
    assert files_by_writer(found) == expected
    assert found.ignored == []


def test_the_named_folder_may_itself_be_a_label(tmp_path):
    (writer,) = survey(tmp_path / "w1/forgery", "a.png").writers
    assert (writer.id, writer.genuine, len(writer.forgeries)) == ("w1", [], 1)


def test_loose_files_beside_writers_are_reported_as_ignored(tmp_path):
    found = survey(tmp_path, "labels.csv w1/a.png")
    assert [writer.id for writer in found.writers] == ["w1"]
    assert found.ignored == [tmp_path / "labels.csv"]


def test_disguised_and_questioned_signatures_are_neither_references_nor_forgeries(tmp_path):
    found = survey(tmp_path / "in", "Reference/a.png Simulated/b.png Disguised/c.png Questioned/d.png")
    assert files_by_writer(found) == {"in": ("a.png", "b.png")}
    assert [path.name for path in found.ignored] == ["c.png", "d.png"]


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ("w/genuine/a.png w/kopien/b.png", "kopien lies beside genuine"),
        ("genuine/w/a.png kopien/w/b.png", "kopien lies beside genuine"),
        ("genuine/1/a.png genuine/2/b.png forgery/1/2/c.png", "more than one writer"),
        ("Questioned/a.png", "Nothing says which"),
    ],
)
def test_a_layout_that_could_mean_two_things_is_refused(tmp_path, names, cause):
    with pytest.raises(SignatureError, match=f"{cause}.*--layout"):
        survey(tmp_path, names)


UNUSUAL = "echt/a-1.png echt/b-1.png kopien/1/x.a.png notes.txt"
UNDERSTOOD = {"a": ("a-1.png", "x.a.png"), "b": ("b-1.png", "")}


def test_patterns_say_who_signed_and_what_is_forged(tmp_path):
    found = survey(tmp_path, UNUSUAL, ["forgery=kopien/**/?.{writer}.png", "{writer}-*"])
    assert (files_by_writer(found), found.ignored) == (UNDERSTOOD, [tmp_path / "notes.txt"])


def test_a_pattern_with_no_kind_leaves_that_to_the_usual_names(tmp_path):
    found = survey(tmp_path, "a-1.png a-fake.png forged/a-2.png", "{writer}-*")
    assert files_by_writer(found) == {"a": ("a-1.png", "a-fake.png a-2.png")}


@pytest.mark.parametrize(("separator", "encoding"), [(",", "utf-8"), (";", "utf-8-sig"), ("\t", "utf-16")])
def test_a_table_says_the_same(tmp_path, separator, encoding):
    rows = "Writer,File name,Label\r\na,echt\\a-1.png,Genuine\r\n\r\nb,b-1.png,real\r\na,in/kopien/1/x.a.png,forged"
    (tmp_path / "labels.csv").write_text(rows.replace(",", separator), encoding, newline="")
    assert files_by_writer(survey(tmp_path / "in", UNUSUAL, tmp_path / "labels.csv")) == UNDERSTOOD


@pytest.mark.parametrize(
    ("layout", "cause"),
    [
        ("{writer}_*", "names no file"),
        ("{name}-*", "knows {writer}"),
        ("missing.csv", "neither a CSV file nor a pattern"),
        ("file,name\na-1.png,a", "needs a header"),
        ("path,writer\ntypo.png,a", "Line 2 .* not one file"),
        ("path,writer,kind\na-1.png,a,1", "Write genuine or forgery"),
        ("path,writer,forged\na-1.png,a,1", "Call the column 'forged'"),
        ("path,writer\na-1.png,a\na-1.png,b", "Line 3 .* again"),
        ("path,writer\na-1.png,../a", "cannot name a folder"),
        ("path,writer\na-1.png", "cannot name a folder"),
    ],
)
def test_a_wrong_description_is_refused(tmp_path, layout, cause):
    if "\n" in layout:
        (tmp_path / "labels.csv").write_text(layout)
        layout = tmp_path / "labels.csv"
    with pytest.raises(SignatureError, match=cause):
        survey(tmp_path / "in", UNUSUAL, layout)


FOLDERS = st.sampled_from(["w1", "w2", "genuine", "forge", "w1_forg", "simple", "session1", "Questioned", "001"])
FILES = st.sampled_from(["a.png", "001_01.png", "002_01.png", "0102001_01.png", "01_001.png", "U1S30.TXT", "fake.png"])


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(st.lists(st.tuples(st.lists(FOLDERS, max_size=3), FILES), min_size=1, max_size=8))
def test_no_file_in_a_folder_of_forgeries_ever_becomes_a_reference(places):
    try:
        labels = inferred(Path("in"), list(dict.fromkeys(PurePath(*folders, name) for folders, name in places)))
    except SignatureError:
        return
    assert all(label.forged for path, label in labels.items() if "forge" in path.parts)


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

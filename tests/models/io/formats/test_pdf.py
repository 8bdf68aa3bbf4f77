import io
import zlib

import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image

from paraph.io.formats import child
from tests.support.signature_files import likeness, reading_of, refusal, saved, scan

TEXT = "".join(
    f"BT /F 10 Tf 60 {780 - 14 * n} Td (The parties agree to clause {n} as set out in the schedule below) Tj ET\n"
    for n in range(30)
)


def one_page(content, size=(595, 842)):
    stream = zlib.compress(content, 1)
    return (
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 %d %d]/Contents 4 0 R"
        b"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
        b"4 0 obj<</Length %d/Filter/FlateDecode>>stream\n%s\nendstream endobj\ntrailer<</Root 1 0 R>>"
    ) % (*size, len(stream), stream)


def with_signature(file, left, bottom, dpi):
    document = pdfium.PdfDocument(file)
    picture, page = pdfium.PdfImage.new(document), document[0]
    picture.set_bitmap(pdfium.PdfBitmap.from_pil(Image.fromarray(scan())))
    height, width = np.array(scan().shape) * 72 / dpi
    picture.set_matrix(pdfium.PdfMatrix().scale(width, height).translate(left, bottom))
    page.insert_obj(picture)
    page.gen_content()
    document.save(result := io.BytesIO())
    return result.getvalue()


def test_a_scan_keeps_its_own_pixels():
    reading = reading_of(with_signature(one_page(b"", scan().shape[::-1]), 0, 0, 72))
    assert reading.format == "pdf"
    np.testing.assert_array_equal(reading.signature.pixels, scan())


def test_a_contract_needs_a_crop_in_points():
    contract = with_signature(one_page(TEXT.encode()), 72, 122, 300)
    assert refusal(contract).code == "page_of_text"
    assert likeness(reading_of(contract, crop=(50, 500, 450, 260)), scan()) > 0.75


def test_page_chooses_among_several():
    file = saved(scan(1), "PDF", save_all=True, append_images=[Image.fromarray(scan(2))], resolution=200)
    assert likeness(reading_of(file, page=2), scan(2)) > 0.85
    assert refusal(file, page=3).code == "invalid_page"


def test_a_fax_keeps_all_its_columns():
    fax = np.ascontiguousarray(scan()[::2]) >= 170
    reading = reading_of(saved(fax, "PDF", dpi=(200, 100)))
    assert abs(reading.signature.pixels.shape[1] - scan().shape[1]) <= 2
    assert likeness(reading, scan()) > 0.6


@pytest.mark.parametrize("form", [b"", b"/AcroForm<</Fields[]>>", b"/AcroForm<</Fields[5 0 R]>>"])
def test_a_signature_widget_is_drawn_whether_or_not_the_form_lists_it(form):
    (rows, columns), pixels = scan().shape, zlib.compress(scan().tobytes())
    width, height = columns * 72 / 300, rows * 72 / 300
    widget = (
        b"5 0 obj<</Type/Annot/Subtype/Widget/FT/Sig/T(S)/F 4/Rect[0 0 %f %f]/AP<</N 6 0 R>>>>endobj\n"
        b"6 0 obj<</Subtype/Form/BBox[0 0 1 1]/Resources<</XObject<</S 7 0 R>>>>/Length 5>>stream\n/S Do\n"
        b"endstream endobj\n7 0 obj<</Subtype/Image/Width %d/Height %d/ColorSpace/DeviceGray/BitsPerComponent 8"
        b"/Filter/FlateDecode/Length %d>>stream\n%s\nendstream endobj\ntrailer"
    ) % (width, height, columns, rows, len(pixels), pixels)
    file = (
        one_page(b"", (288, 144))
        .replace(b"/Catalog", b"/Catalog" + form)
        .replace(b"/Contents", b"/Annots[5 0 R]/Contents")
    )
    assert likeness(reading_of(file.replace(b"trailer", widget)), scan()) > 0.75


def test_a_damaged_file_is_refused():
    assert refusal(b"%PDF-1.7\nnothing").code == "damaged"


def test_a_page_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(child, "MAX_DRAWING_SECONDS", 0.01)
    assert refusal(one_page(TEXT.encode())).code == "too_complex"

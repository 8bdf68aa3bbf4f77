import io
import json
import re
import zipfile

import pytest
from PIL import ExifTags, Image
from playwright.sync_api import expect

from tests.support.api import Api, pen, untimed
from tests.support.browser import sign
from tests.support.cli import example

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def upload(page, name, data):
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "image/png", "buffer": data})


def tab_to(page, name, role="button"):
    target = page.get_by_role(role, name=name).first
    expect(target).to_be_attached()
    for _ in range(40):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {name}.")


def drawn_file(page, finish):
    """What the pad sends to the service."""
    page.evaluate("""() => {
        const append = FormData.prototype.append;
        FormData.prototype.append = function (name, value) { window.sent = value; append.call(this, name, value); };
    }""")
    press(page, finish)
    return json.loads(page.evaluate("sent.text()"))["strokes"]


def test_a_new_user_enrols_synthesizes_downloads_and_verifies(visit):
    page = visit()
    press(page, "Enrol the first writer", "link")
    press(page, "Use example pen data")
    expect(page.get_by_text("Complexity")).to_have_count(5)
    press(page, "Enrol and train")
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_role("button", name=re.compile("Synthetic genuine"))).to_have_count(12)
    expect(page.get_by_role("img", name=re.compile("(x|y|Pressure) over time"))).to_have_count(3)

    page.get_by_label("Forgery").check()
    page.get_by_label("Variation").fill("1.5")
    page.get_by_label("Forger's skill").fill("0.8")
    page.get_by_label("Seed", exact=True).fill("7")
    with page.expect_response(re.compile("seed=7")) as shown:
        page.keyboard.press("Tab")
    expect(page.locator("[aria-busy]")).to_have_count(0)
    press(page, "Synthetic forgery 3")
    ink = page.get_by_role("img", name="Replay of Synthetic forgery 3")
    page.get_by_label("Time", exact=True).fill("0")
    before = ink.evaluate("canvas => canvas.toDataURL()")
    press(page, "Play")
    expect(page.get_by_label("Time", exact=True)).to_have_value(re.compile(r"^\d{4}"))
    assert ink.evaluate("canvas => canvas.toDataURL()") != before

    press(page, "Download ZIP")
    page.get_by_label("Samples").fill("3")
    with page.expect_download() as download:
        press(page, "Download")
    on_screen = shown.value.json()
    assert [on_screen[name] for name in ("kind", "variation", "skill", "seed")] == ["forgery", 1.5, 0.8, 7]
    saved = json.loads(zipfile.ZipFile(download.value.path()).read("forgery/00002.json"))
    assert saved["strokes"] == on_screen["samples"][2]["pen"]["strokes"]

    press(page, "Verify", "link")
    for kind, title in (("genuine", "Accepted"), ("forgery", "Rejected")):
        press(page, f"Use an example {kind} signature")
        expect(page.get_by_text("Complexity")).to_be_visible()
        press(page, "Verify")
        expect(page.locator(".decision h2")).to_be_visible()
        assert page.locator(".decision h2").inner_text() == title
        assert 0 <= float(page.get_by_role("meter", name="Score").get_attribute("aria-valuenow")) <= 1
    assert page.get_by_role("list", name="Differences").get_by_role("listitem").count() > 0
    expect(page.get_by_role("img", name="The differences")).not_to_have_js_property("naturalWidth", 0)

    press(page, "Training", "link")
    expect(page.get_by_text("Genuine variety")).to_be_visible()
    expect(page.get_by_role("img", name="Contact sheet")).not_to_have_js_property("naturalWidth", 0)
    press(page, "Jobs", "link")
    expect(page.get_by_role("row", name="example-pen")).to_contain_text("Succeeded")


@pytest.mark.parametrize(("pointer", "device"), [("pen", {}), ("mouse", {}), ("touch", PHONE)])
def test_the_pad_keeps_every_event_and_only_real_pressure(visit, pointer, device):
    page = visit("new", **device)
    sent = sign(page, 1, pointer, every=8)
    strokes = drawn_file(page, "Sign another")
    assert sum(len(stroke["x"]) for stroke in strokes) == sent
    assert len(strokes) == len(json.loads(example("pen", 1).read_bytes())["strokes"])
    assert ("pressure" in strokes[0]) == (pointer == "pen")
    times = [t for stroke in strokes for t in stroke["t"]]
    assert times == sorted(times)
    expect(page.get_by_text("1 signature ready")).to_be_visible()


def test_the_pad_keeps_coalesced_samples_and_drops_a_palm(visit):
    page = visit("new")
    page.locator(".pad canvas").evaluate("""canvas => {
        canvas.setPointerCapture = () => {};
        const event = (type, pointerType, clientX, more) => new PointerEvent(
            type, { pointerType, pointerId: pointerType.length, clientX, clientY: 300, pressure: 0.4, ...more });
        canvas.dispatchEvent(event("pointerdown", "touch", 500));
        canvas.dispatchEvent(event("pointerdown", "pen", 100));
        const coalescedEvents = [101, 102, 103].map((x) => event("pointermove", "pen", x));
        canvas.dispatchEvent(event("pointermove", "pen", 103, { coalescedEvents }));
        canvas.dispatchEvent(event("pointermove", "touch", 510));
    }""")
    (stroke,) = drawn_file(page, "Sign another")
    assert [x - stroke["x"][0] for x in stroke["x"]] == [0, 1, 2, 3]


def test_a_sideways_photo_is_cropped_upright(visit, client):
    signature = Image.open(example("image", 1))
    photo = Image.new("RGB", (2 * signature.width, 4 * signature.height), "white")
    photo.paste(signature, (signature.width // 2, signature.height // 4))
    photo.paste(Image.open(example("image", 1, "forgery")), (0, signature.height * 5 // 2))
    exif, file = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation] = 6
    photo.transpose(Image.Transpose.ROTATE_90).save(file, "JPEG", exif=exif, quality=95)

    page = visit("new")
    upload(page, "photo.jpg", file.getvalue())
    press(page, "Crop photo.jpg")
    box = page.locator(".crop-stage img").bounding_box()
    page.mouse.move(box["x"] + 0.1 * box["width"], box["y"] + 0.02 * box["height"])
    page.mouse.down()
    page.mouse.move(box["x"] + 0.9 * box["width"], box["y"] + 0.4 * box["height"])
    page.mouse.up()
    with page.expect_response(re.compile("inspect")) as reply:
        press(page, "Crop")
    cropped, whole = reply.value.json(), client.inspect(signature)
    assert (cropped["width"], cropped["height"]) == pytest.approx((whole.width, whole.height), rel=0.05)


def test_a_signature_is_cut_from_a_later_page_of_a_pdf(visit, client, tmp_path):
    signature = Image.open(example("image", 1))
    pages = [Image.new("RGB", (2 * signature.width, 4 * signature.height), "white") for _ in range(2)]
    pages[0].paste(Image.open(example("image", 1, "forgery")).rotate(90, expand=True))
    pages[1].paste(signature, (signature.width // 2, signature.height * 3 // 2))
    pages[0].save(tmp_path / "contract.pdf", save_all=True, append_images=pages[1:], resolution=200)

    page = visit("new")
    page.locator("input[type=file]").set_input_files(tmp_path / "contract.pdf")
    press(page, "Select the signature")
    picture = page.locator(".crop-stage img")
    first = picture.get_attribute("src")
    page.get_by_label("Page", exact=True).select_option("2")
    expect(picture).not_to_have_attribute("src", first)
    with page.expect_response(re.compile(r"inspect\?")) as reply:
        page.get_by_label("Crop area").press("Enter")
    cropped, whole = reply.value.json(), client.inspect(signature)
    assert cropped["width"] / cropped["height"] == pytest.approx(whole.width / whole.height, rel=0.1)


def test_a_bad_file_says_why_and_nothing_is_enrolled(visit, client):
    page = visit("new")
    page.get_by_label("Writer id").fill("writer-1")
    upload(page, "good.png", example("image", 1).read_bytes())
    upload(page, "letter.png", b"Dear reader")
    expect(page.locator(".sample").get_by_role("alert")).to_be_visible()
    press(page, "Enrol and train")
    expect(page.get_by_text("letter.png cannot be enrolled")).to_be_visible()
    assert list(client.writers()) == []


def test_a_taken_id_is_not_added_to_unasked(visit, client):
    client.enroll("writer-1", example("pen", 1), train=False)
    page = visit("new")
    page.get_by_label("Writer id").fill("writer-1")
    upload(page, "other.png", example("image", 1).read_bytes())
    press(page, "Enrol and train")
    expect(page.get_by_role("dialog")).to_contain_text("already has 1 pen reference")
    press(page, "Cancel")
    expect(page.locator("[aria-busy]")).to_have_count(0)
    assert client.writer("writer-1").references == {"pen": 1}


def test_names_and_searches_stay_text(visit, client, tmp_path):
    markup = "<img src=x onerror=alert(1)>"
    (tmp_path / markup).write_bytes(example("image", 1).read_bytes())
    client.enroll("a+b@c:d", tmp_path / markup, train=False)
    page = visit()
    page.get_by_label("Search writers").fill(markup)
    expect(page.get_by_text(f"No writer's id contains “{markup}”")).to_be_visible()
    page.get_by_label("Search writers").fill("+b@")
    press(page, "a+b@c:d", "link")
    expect(page.get_by_role("heading", name="Not trained yet")).to_be_visible()
    press(page, "Samples", "link")
    expect(page.locator(".sample strong")).to_have_text(markup)
    assert page.locator("img[src=x]").count() == 0


def test_signing_in_browsing_and_deleting_by_keyboard(visit, client, key):
    for writer in ("writer-1", "writer-2"):
        client.enroll(writer, example("pen", 1), train=False)
    page = visit(key=None)
    for attempt, outcome in (("wrong", "does not accept that key"), (key, "writer-2")):
        expect(page.get_by_label("API key")).to_be_focused()
        page.keyboard.insert_text(attempt)
        page.keyboard.press("Enter")
        expect(page.get_by_text(outcome)).to_be_visible()
    tab_to(page, "writer-2", "link")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="writer-2")).to_be_focused()
    tab_to(page, "Delete")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Cancel")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="writer-1")).to_be_visible()
    assert [writer.id for writer in client.writers()] == ["writer-1"]

    tab_to(page, "Sign out")
    page.keyboard.press("Enter")
    expect(page.get_by_label("API key")).to_be_visible()
    assert page.evaluate("sessionStorage.length + localStorage.length") == 0


def test_an_outage_and_a_missing_writer_are_explained(visit, key):
    page = visit("writers/nobody")
    expect(page.get_by_role("alert")).to_contain_text("nobody")
    page.go_back()
    expect(page.get_by_role("heading", name="No writers yet")).to_be_visible()
    assert key not in page.url
    page.context.set_offline(True)
    page.get_by_label("Search writers").fill("x")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    page.context.set_offline(False)
    press(page, "Try again")
    expect(page.get_by_role("heading", name="No match")).to_be_visible()


def test_a_key_sees_only_what_its_scopes_allow(visit, server):
    keys = {scope: server.new_key("console-scopes", [scope]) for scope in ("enroll", "verify")}
    with server.client(keys["enroll"]) as enrolling:
        files = {"files": example("pen", 1).read_bytes()}
        enrolling.post("/writers/writer-1/enroll?train=false", files=files).raise_for_status()
    page = visit("writers/writer-1", key=keys["verify"])
    expect(page.get_by_role("button", name="Verify")).to_be_visible()
    assert page.get_by_role("button", name="Delete").count() == 0
    assert page.get_by_role("link", name="Synthesize").count() == 0
    upload(page, "probe.json", example("pen", 2).read_bytes())
    expect(page.get_by_text("Complexity")).to_be_visible()
    press(page, "Verify")
    expect(page.locator(".decision h2")).to_be_visible()
    assert page.get_by_role("img", name="The differences").count() == 0


def test_a_clerk_is_told_what_is_pending_and_a_reviewer_settles_it(visit, server):
    clerk = Api(server, scopes=["enroll"])
    clerk.enroll([pen(0)])
    clerk.enroll([untimed(1)])
    page = visit("writers/w/samples", key=clerk.key)
    upload(page, "doubtful.json", untimed(2))
    press(page, "Enrol and train")
    expect(page.get_by_text("Held 1 signature as pending")).to_be_visible()
    expect(page.get_by_text("Pending", exact=True)).to_have_count(2)
    assert page.get_by_role("button", name="Approve").count() == 0

    page = visit("writers/w/samples", key=clerk.with_scopes("review").key)
    expect(page.get_by_role("img", name="doubtful.json")).not_to_have_js_property("naturalWidth", 0)
    press(page, "Reject doubtful.json")
    press(page, "Reject")
    expect(page.locator(".sample")).to_have_count(2)
    press(page, "Approve 0.sig")
    expect(page.get_by_text("2 pen references")).to_be_visible()
    assert page.get_by_text("Pending", exact=True).count() == 0


def test_every_view_fits_a_phone(visit, client, server):
    writer = "w" * 128
    client.enroll(writer, [example("image", 1), example("pen", 1)], model="classic", wait=True)
    page = visit(**PHONE)
    views = {"writers": "table", "jobs": "table", "new": ".pad"} | {
        f"writers/{writer}/{tab}": ready
        for tab, ready in (
            ("synthesize", ".tile"),
            ("verify", ".pad"),
            ("samples", ".sample"),
            ("training", ".figures"),
        )
    }
    for route, ready in views.items():
        page.goto(f"{server.url}/#/{route}")
        expect(page.locator("[aria-busy]")).to_have_count(0)
        expect(page.locator(ready).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 360, route

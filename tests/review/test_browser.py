"""The page, in Chromium, against a real server."""

import json
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

import hwr
from benchmarks.serving import serving
from hwr.forms import load_form

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on the PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM) as browser:
        yield browser


@pytest.fixture
def page(browser):
    """It must raise no error, and ask for nothing but the server's own files."""
    faults = []
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
        yield context.new_page()
    assert faults == []


@pytest.fixture
def server(run_file):
    with serving("--profile", "vietnamese", run_file) as server:
        yield server


def home_of(server):
    return server.url.partition("#")[0]


def text_of(page):
    return page.locator(".card.current textarea")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saved_lines(page, server):
    expect(page.locator("#saving")).to_have_text("Saved")
    batch = page.url.split("#/batch/")[1].split("/")[0]
    with server.client() as client:
        pages = client.request("GET", f"/api/batches/{batch}/export?format=json").splitlines()
    return [line for each in pages for line in json.loads(each)["lines"]]


def saved_texts(page, server):
    return [line["text"] for line in saved_lines(page, server)]


def expect_cards(page, *texts):
    for card, text in enumerate(texts):
        expect(page.locator(".card textarea").nth(card)).to_have_value(text)
    expect(page.locator(".card")).to_have_count(len(texts))


def drag(page, start, end):
    """Between two points of the picture, in its own pixels."""
    picture = page.locator(".picture:visible image")
    on_screen = "(image, [x, y]) => new DOMPoint(x, y).matrixTransform(image.getScreenCTM()).toJSON()"
    for point, button in ((start, page.mouse.down), (end, page.mouse.up)):
        shown = picture.evaluate(on_screen, list(point))
        page.mouse.move(shown["x"], shown["y"])
        button()


def test_upload_correct_kill_restart_export_and_teach(page, draw, tmp_path):
    scan = draw("<img src=x onerror=alert(1)>.png", "2024", "365", "1789")
    workspace = ("--workspace", tmp_path / "work")
    with serving(*workspace) as server:
        page.goto(server.url)
        page.select_option("#profile", "digits")
        page.set_input_files("#files", scan)
        expect(page.locator("#title")).to_have_text(scan.name)
        expect(page.locator("#page-count")).to_have_text("1")
        page.click("#pages-tab")
        page.reload()
        expect(text_of(page)).to_have_value("2024")
        press(page, "Enter", "Control+a", *"366", "Enter")
        expect(page.locator("#saving")).to_have_text("Saved")

    press(page, "Control+a", *"1780", "Enter")
    expect(page.locator("#saving")).to_contain_text("Not saved yet")
    context, url = page.context, page.url
    page.close()

    with serving(*workspace, port=server.port):
        page = context.new_page()
        page.goto(url)
        expect(page.locator(".card[data-look=confirmed]")).to_have_count(3)
        expect(page.locator("#saving")).to_have_text("Saved")
        press(page, "Escape", "t")
        command = page.text_content("#train").split()
        press(page, "Escape", "e")
        with page.expect_download() as download:
            press(page, "Enter")
        assert Path(download.value.path()).read_text() == "2024\n366\n1780\n"
        assert [sample.text for sample in hwr.read_dataset(command[-1])] == ["2024", "366", "1780"]

        if not find_spec("torch"):
            pytest.skip("all but the teaching passed; that needs the train extra")
        page.click("#open-teaching")
        expect(page.locator("#teach-form [name=name]")).to_have_value("digits-1")
        page.fill("#teach-form [name=minutes]", "0.01")
        press(page, "Enter")
        expect(page.locator("#job progress")).to_be_visible()
        expect(page.locator("#job-outcome")).to_contain_text("digits-1 has learnt from 3 lines", timeout=120_000)
        expect(page.locator("#reread-form select")).to_have_value("digits-1")
        page.click("#reread-form button")
        expect(page.locator("#job-outcome")).to_contain_text("Every line reads the same with digits-1")
        with server.client() as client:
            assert client.post_file(scan.read_bytes(), profile="digits-1", format="text").startswith(b"2024")


def test_the_queue_is_cleared_by_keyboard_and_input_method(page, server):
    page.goto(server.url)
    expect(text_of(page)).to_have_value("\ufffd")
    input_method = page.context.new_cdp_session(page)
    for composed in ("Hue", "Huê"):
        input_method.send("Input.imeSetComposition", {"text": composed, "selectionStart": 3, "selectionEnd": 3})
    input_method.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    input_method.send("Input.insertText", {"text": "Huế"})
    expect(text_of(page)).to_have_value("Huế")
    press(page, "Enter")

    expect(page.locator(".current .choices button").nth(1)).to_have_text("nhà")
    press(page, "Alt+ArrowDown")
    expect(text_of(page)).to_have_value("Số nhà mới")
    press(page, "Enter")

    expect(page.locator(".current mark")).to_have_text(["chao", "ban"])
    page.keyboard.type("<b>བཀྲ་ཤིས།")
    expect(page.locator(".current mark")).to_have_text(["ban"])
    press(page, "Tab")
    page.keyboard.type("bạn")
    assert page.evaluate("document.fonts.load('20px \"hwr tibetan\"', 'ཀ').then((faces) => faces.length)") == 1
    press(page, "Enter")

    expect(page.locator("#end")).to_contain_text("No doubts are left")
    expect(page.locator("#doubt-count")).to_have_text("0")
    assert saved_texts(page, server) == ["Xin <b>བཀྲ་ཤིས། các bạn", "Hà Nội", "Số nhà mới", "Huế"]


def test_a_second_tab_overwrites_nothing_unasked(page, server):
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto(f"{server.url}/pages/2/2")
        expect(tab.locator(".card")).to_have_count(2)
        expect(text_of(tab)).to_have_value("\ufffd")
    press(page, *"one", "Enter")
    assert saved_lines(page, server)[-1]["text"] == "one"
    press(other, *"two", "Enter")
    expect(other.locator(".card .conflict b")).to_have_text("one")
    assert saved_lines(page, server)[-1]["text"] == "one"
    other.get_by_text("Keep mine").click()
    assert saved_lines(other, server)[-1]["text"] == "two"


def test_boxes_are_deleted_drawn_and_moved(page, server):
    page.goto(f"{server.url}/pages/1/2")
    expect(text_of(page)).to_have_value("Hà Nội")
    press(page, "Escape", "Delete")
    assert "Hà Nội" not in [line["text"] for line in saved_lines(page, server)]
    drag(page, (20, 120), (260, 210))
    expect(page.locator(".card")).to_have_count(3)
    expect(page.locator(".current:not([data-look=deleted]) textarea")).to_have_value("Hà Nội")
    drag(page, (230, 160), (250, 170))
    press(page, "Shift+ArrowRight", "ArrowUp")
    assert saved_lines(page, server)[1]["box"] == pytest.approx([40, 128, 282, 218], abs=2)

    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_form_is_drawn_on_its_blank(page, server, draw, tmp_path):
    page.goto(home_of(server) + "#/form")
    page.set_input_files("#blank", draw("blank.png", "Họ tên"))
    expect(page.locator(".picture:visible image")).to_be_visible()
    for name, start, end in (("name", (200, 30), (600, 100)), ("items", (40, 150), (640, 350))):
        drag(page, start, end)
        page.keyboard.type(name)
    page.select_option("#field [name=type]", "table")
    page.fill("#field [name=rows]", "2")
    drag(page, (300, 200), (600, 300))
    page.keyboard.type("price")
    page.select_option("#field [name=type]", "amount")
    drag(page, (450, 200), (440, 20))  # a column stays in its table, wherever it is dragged
    drag(page, (300, 60), (300, 120))
    page.reload()  # the draft is kept, and so is its history
    expect(page.locator("#fields li")).to_have_count(3)
    press(page, "Control+z")
    page.fill("#form [name=name]", "order")
    press(page, "Enter")
    with page.expect_download() as download:
        page.click("#form-archive")
    shutil.unpack_archive(download.value.path(), tmp_path / "form", "zip")
    slots = load_form(tmp_path / "form/order.toml").slots
    assert [(slot.column.name, slot.column.type) for slot in slots] == [
        ("name", "text"),
        *[("items.price", "amount")] * 2,
    ]
    assert slots[0].box == pytest.approx((200, 30, 600, 100), abs=2)
    assert slots[2].box == pytest.approx((290, 250, 590, 350), abs=2)


def test_a_long_queue_that_was_scrolled_leaves_nothing_in_the_next_batch(page, run_file):
    (long := run_file.with_name("long.jsonl")).write_text(run_file.read_text().replace("Số nha", "Số nhe") * 25)
    with serving("--profile", "vietnamese", long, run_file) as server:
        page.goto(server.url)
        expect(text_of(page)).to_have_value("\ufffd")
        for count in (20, 30):
            page.locator(".card").last.scroll_into_view_if_needed()
            expect(page.locator(".card").nth(count - 1)).to_be_attached()
        page.click("#brand")
        page.get_by_role("link", name="batch.jsonl").click()
        expect_cards(page, "\ufffd", "Số nha mới", "Xin chao các ban")
        press(page, *"Hue", "Enter")
        assert saved_texts(page, server)[-1] == "Hue"
        page.goto(server.url)
        expect(page.locator("#doubt-count")).to_have_text("75")


def test_a_page_that_was_scrolled_leaves_nothing_on_the_next(page, server):
    held = []
    page.set_viewport_size({"width": 1280, "height": 240})
    page.goto(f"{server.url}/pages/1/2")
    expect(text_of(page)).to_have_value("Hà Nội")
    page.route("**/api/batches/*", lambda route: held.append(route))
    press(page, "PageDown")
    expect(page.locator("#pages-tab")).to_have_attribute("aria-current", "page")
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")  # it scrolls back
    page.unroute("**/api/batches/*")
    expect_cards(page, "Số nha mới", "\ufffd")


def test_an_answer_that_comes_late_does_not_send_edits_to_another_batch(page, run_file):
    (slow := run_file.with_name("slow.jsonl")).write_text(run_file.read_text().replace("nha", "nho"))
    with serving("--profile", "vietnamese", run_file, slow) as server, server.client() as client:
        ids, held = {batch["name"]: batch["id"] for batch in client.json("GET", "/api/batches")}, []
        late = f"**/api/batches/{ids[slow.name]}"
        page.route(late, lambda route: route.continue_() if held else held.append(route))
        with page.expect_request(late):
            page.goto(f"{home_of(server)}#/batch/{ids[slow.name]}/pages/1")
        page.evaluate("(hash) => { location.hash = hash }", f"#/batch/{ids[run_file.name]}/pages/1")
        expect_cards(page, "Xin chao các ban", "Hà Nội")
        with page.expect_event("requestfinished", lambda request: request == held[0].request):
            held[0].continue_()
        page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        press(page, "PageDown")
        expect(page.locator(".card textarea").nth(1)).to_have_value("\ufffd")
        press(page, "Control+a", *"mine", "Enter")
        expect(page.locator("#saving")).to_have_text("Saved")
        texts = {name: client.request("GET", f"/api/batches/{id}/export?format=text") for name, id in ids.items()}
        assert [name for name, text in texts.items() if b"mine" in text] == [run_file.name]


def test_an_answer_that_comes_late_is_not_shown_on_another_page(page, server):
    held = []
    page.route("**/pages/1", held.append)
    page.goto(f"{server.url}/pages/2")
    expect_cards(page, "Số nha mới", "\ufffd")
    with page.expect_request("**/pages/1"):
        press(page, "PageUp")
    page.go_back()
    expect_cards(page, "Số nha mới", "\ufffd")
    with page.expect_response("**/pages/1"):
        held[0].continue_()
    press(page, *"nhe", "Enter")
    assert saved_texts(page, server) == ["Xin chao các ban", "Hà Nội", "Số nhe mới", "\ufffd"]


def test_two_tabs_that_are_closed_while_the_server_is_down_both_keep_their_edits(page, run_file, tmp_path):
    arguments, context = ("--workspace", tmp_path / "work", "--profile", "vietnamese", run_file), page.context
    tabs = {"one": page, "two": context.new_page()}
    with serving(*arguments) as server:
        for tab in tabs.values():
            tab.goto(f"{server.url}/pages/2/2")
            expect(text_of(tab)).to_have_value("\ufffd")
    for text, tab in tabs.items():
        press(tab, *text, "Enter")
        expect(tab.locator("#saving")).to_contain_text("Not saved yet")
        tab.close()
    with serving(*arguments, port=server.port) as server:
        (page := context.new_page()).goto(f"{server.url}/pages/2/2")
        expect(page.locator(".card .conflict b")).to_have_text("one")
        expect(text_of(page)).to_have_value("two")
        page.get_by_text("Take theirs").click()
        expect(text_of(page)).to_have_value("one")
        assert saved_texts(page, server)[-1] == "one"


def test_tab_then_enter_confirms_and_what_r_replaces_comes_back(page, server):
    page.goto(f"{server.url}/pages/2")
    expect(text_of(page)).to_have_value("Số nha mới")
    press(page, *"mine", "Tab", "Tab", "Enter", "ArrowUp")
    expect(page.locator(".card.current")).to_have_attribute("data-look", "confirmed")
    press(page, "Escape", "r")
    expect(text_of(page)).to_have_value("Số nhà mới")
    expect(page.locator("#saving")).to_have_text("Saved")
    page.reload()
    expect(text_of(page)).to_have_value("Số nhà mới")
    for key, text in (("z", "Số mine mới"), ("z", "Số mine mới"), ("z", "Số nha mới"), ("y", "Số mine mới")):
        press(page, f"Control+{key}")
        expect(text_of(page)).to_have_value(text)
    assert saved_texts(page, server)[2] == "Số mine mới"


def test_a_tilted_page_is_shown_level_and_its_lines_are_reshaped(page, tilted):
    with serving("--profile", "vietnamese", tilted(25, mirrored=True)) as server:
        page.goto(f"{server.url}/pages/1/2")
        expect(text_of(page)).to_have_value("Chúng tôi đi thăm bà ngoại")
        shown = page.locator(".selected polygon").bounding_box()
        assert shown["width"] > 7 * shown["height"]
        press(page, "Home", *["ArrowRight"] * len("Chúng tôi đi"), "Control+Enter")
        expect(text_of(page)).to_have_value("thăm bà ngoại")
        expect(page.locator(".label")).to_have_text(["1", "2", "3", "4"])
        press(page, "Escape", "Alt+ArrowDown")
        expect_cards(page, "Hôm nay trời nắng đẹp", "Chúng tôi đi", "Cả nhà cùng ăn cơm trưa", "thăm bà ngoại")
        press(page, "Control+z")
        expect(page.locator(".card.current")).to_contain_text("Line 3")
        expect(text_of(page)).to_be_focused()
        press(page, "ArrowUp", "Escape", "j")
        expect_cards(page, "Hôm nay trời nắng đẹp", "Chúng tôi đi thăm bà ngoại", "Cả nhà cùng ăn cơm trưa")

        press(page, "Delete")
        page.mouse.move(shown["x"] - 8, shown["y"] - 8)
        page.mouse.down()
        page.mouse.move(shown["x"] + shown["width"] + 8, shown["y"] + shown["height"] + 8)
        page.mouse.up()
        expect(page.locator(".card")).to_have_count(4)
        assert saved_texts(page, server)[1] == "Chúng tôi đi thăm bà ngoại"


def test_a_corrected_word_is_offered_for_its_other_places(page, run_file):
    run_file.write_text(run_file.read_text() * 3)
    with serving("--profile", "vietnamese", run_file) as server:
        page.goto(f"{server.url}/pages/2")
        expect(text_of(page)).to_have_value("Số nha mới")
        page.keyboard.type("nhà\n")
        expect(page.locator("#offer")).to_contain_text("2 more places")
        press(page, "Control+f")
        expect(page.locator(".hit mark")).to_have_text(["nha", "nha"])
        expect(page.locator(".hit img").first).not_to_have_js_property("naturalWidth", 0)
        page.locator(".hit input").last.uncheck()
        page.get_by_text("Replace 1 place").click()
        expect(page.locator(".hit")).to_have_count(1)
        assert saved_texts(page, server)[2::4] == ["Số nhà mới", "Số nhà mới", "Số nha mới"]


def test_a_long_line_stays_large_and_follows_the_caret(page, tmp_path):
    words = [{"text": f"w{n}", "confidence": 0.9, "box": [100 * n, 20, 100 * n + 90, 60]} for n in range(50)]
    line = {
        "text": " ".join(word["text"] for word in words),
        "confidence": 0.1,
        "box": [0, 20, 4990, 60],
        "words": words,
    }
    Image.new("L", (5000, 400), 255).save(tmp_path / "folio.png")
    (tmp_path / "folio.jsonl").write_text(
        json.dumps({"source": "folio.png", "page": 1, "width": 5000, "height": 400, "lines": [line]})
    )
    with serving("--profile", "tibetan", tmp_path / "folio.jsonl") as server:
        page.goto(server.url)
        expect(text_of(page)).to_be_focused()
        assert page.locator(".card img").bounding_box()["height"] >= 59
        for key, is_at_end in (("Control+End", True), ("Control+Home", False)):
            press(page, key)
            expect(page.locator(".strip .current")).to_be_in_viewport()
            assert (page.locator(".card .crop").evaluate("(crop) => crop.scrollLeft") > 5000) == is_at_end


def test_a_dropped_folder_is_read_past_a_stray_file_then_renamed_and_deleted(page, server, draw, tmp_path):
    (tmp_path / "Sổ điểm/inner").mkdir(parents=True)
    for name, text in (("10.png", "365"), ("9.png", "2024"), ("inner/1.png", "1789")):
        draw(f"Sổ điểm/{name}", text)
    for name in ("notes.jsonl", "Thumbs.db"):
        (tmp_path / "Sổ điểm" / name).write_text("words")
    page.goto(home_of(server))
    page.select_option("#profile", "digits")
    drop = {"x": 600, "y": 200, "data": {"items": [], "files": [str(tmp_path / "Sổ điểm")], "dragOperationsMask": 1}}
    session = page.context.new_cdp_session(page)
    for event in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": event, **drop})
    expect(page.locator("#unread")).to_contain_text("1 file could not be read")
    assert saved_texts(page, server) == ["2024", "365", "1789"]
    page.reload()
    page.click("#open-files")
    expect(page.locator("#file-list li", has_text="notes.jsonl")).to_contain_text("not a PNG")

    page.goto(home_of(server))
    page.fill("#batch-search", "so diem")
    expect(page.locator("#batches li")).to_have_count(1)
    page.locator("#batches").get_by_text("Rename").click()
    page.keyboard.type("Sổ điểm 10A\n")
    expect(page.locator("#batches")).to_contain_text("Sổ điểm 10A")
    page.locator("#batches").get_by_text("Delete").click()
    page.click("#question [name=yes]")
    expect(page.locator("#batches li")).to_have_count(0)
    with server.client() as client:
        assert [batch["name"] for batch in client.json("GET", "/api/batches")] == ["batch.jsonl"]


def test_a_phone_photographs_page_after_page_into_one_batch(browser, server, draw):
    with browser.new_context(viewport={"width": 360, "height": 700}, has_touch=True, is_mobile=True) as context:
        (page := context.new_page()).goto(home_of(server))
        page.select_option("#profile", "digits")
        for button, text in (("Take a photo", "2024"), ("Photo", "365"), ("Photo", "1789")):
            with page.expect_file_chooser() as camera:
                page.get_by_text(button, exact=True).tap()
            camera.value.set_files(draw("image.jpg", text))
            expect(text_of(page)).to_have_value(text)
        page.get_by_text("Confirm", exact=True).tap()
        assert saved_texts(page, server) == ["2024", "365", "1789"]
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_forms_are_corrected_from_their_sheet(page):
    example = Path(__file__).parents[2] / "examples/form"
    with serving("--form", example / "form.toml") as server:
        page.goto(server.url)
        expect(page.locator("#profile")).to_have_value("form:form")
        for count, name in enumerate(("4.jpg", "3.jpg"), 1):
            page.set_input_files("#more-files" if count > 1 else "#files", example / "scans" / name)
            expect(page.locator("#page-count")).to_have_text(str(count))
        page.click("#sheet-tab")
        page.get_by_text("Move…").click()
        page.get_by_text("Put it here").click()
        expect(page.locator("#sheet tbody tr")).to_have_count(1)
        page.locator("#sheet td.doubtful a").first.click()
        expect(text_of(page)).to_have_value("31/02/1975")
        press(page, "Enter")
        expect(page.locator(".notice")).to_contain_text("Not confirmed")
        press(page, "Control+a", *"28/02/1975", "Enter")
        page.click("#sheet-tab")
        expect(page.locator("#sheet tbody")).to_contain_text("1975-02-28")


def test_the_designer_takes_both_sides_of_a_pdf_and_never_saves_one_form_as_another(page, draw, tmp_path):
    front, back = (Image.open(draw(f"{name}.png", name)) for name in ("front", "back"))
    front.save(tmp_path / "blank.pdf", save_all=True, append_images=[back])
    with serving("--workspace", tmp_path / "work", "--profile", "vietnamese") as server:
        page.goto(server.url + "#/form")
        page.set_input_files("#blank", tmp_path / "blank.pdf")
        for side in "12":
            expect(page.locator(".picture:visible image")).to_be_visible()
            page.select_option("#side", side)
            expect(page.locator(".picture:visible image")).to_be_visible()
            drag(page, (200, 30), (600, 100))
        page.fill("#form [name=name]", "first")
        press(page, "Enter")
        expect(page.locator("#title")).to_have_text("first")
        assert len({blank.tobytes() for blank in load_form(tmp_path / "work/forms/first.toml").blanks}) == 2

        press(page, *"-changed")
        page.click("#discard-form")
        page.click("#question [name=yes]")
        expect(page.locator("#form [name=name]")).to_have_value("first")
        (by_hand := tmp_path / "work/forms/second.toml").write_text("latest_year = 2030")
        page.evaluate("location.hash = '#/form/second'")
        expect(page.locator(".notice.error")).to_contain_text("edit it as text")
        expect(page.locator("#designer")).to_have_js_property("inert", True)

        page.go_back()
        page.click("#delete-form")
        page.click("#question [name=yes]")
        expect(page.locator("#forms li")).to_have_text(["second"])
        assert by_hand.read_text() == "latest_year = 2030"


def test_a_table_is_corrected_as_a_grid(page, table_file):
    cell = page.locator(".grid td textarea")
    with serving("--profile", "vietnamese", table_file) as server:
        page.goto(server.url + "/pages/1")
        page.locator(".grid td", has_text="Toán").click()
        press(page, "ArrowDown")
        expect(cell).to_have_value("3,5")
        press(page, *"8,5", "Tab", *"6", "Enter")
        expect(cell).to_have_value("7")
        page.get_by_text("Row below").click()
        expect(page.locator(".grid tbody tr")).to_have_count(4)
        expect(cell).to_be_focused()
        press(page, *"Chi", "ArrowUp")
        expect(cell).to_have_value("An")
        page.locator(".grid td", has_text="Toán").click()
        page.get_by_text("Remove row").click()
        expect(page.locator(".grid tbody tr")).to_have_count(3)
        page.reload()
        expect(text_of(page)).to_be_focused()
        press(page, "Control+z")
        expect(page.locator(".grid tbody tr")).to_have_count(4)
        page.click("#open-exports")
        with page.expect_download() as download:
            page.locator("#table-formats").get_by_text("CSV").click()
        rows = download.value.path().read_text(encoding="utf-8-sig").splitlines()
        assert rows == ["Tên,Toán,Văn", "An,8.5,6", ",7,9", "Chi,,"]


def test_a_right_to_left_line_is_typed_that_way(page, leftward_file):
    with serving("--profile", "vietnamese", leftward_file) as server:
        page.goto(server.url)
        expect(text_of(page)).to_have_css("direction", "rtl")
        page.keyboard.insert_text("דד")
        assert saved_texts(page, server) == ["אאא דד גגג"]

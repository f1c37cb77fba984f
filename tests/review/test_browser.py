"""The page, in Chromium, against a real server."""

import json
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest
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


def drag(page, start, end):
    """Between two points of the picture, in its own pixels."""
    picture = page.locator(".picture:visible > svg")
    shown = picture.bounding_box()
    scale = shown["width"] / float(picture.get_attribute("viewBox").split()[2])
    for (x, y), button in ((start, page.mouse.down), (end, page.mouse.up)):
        page.mouse.move(shown["x"] + x * scale, shown["y"] + y * scale)
        button()


def test_upload_correct_kill_restart_export_and_fine_tune(page, draw, cli, tmp_path, monkeypatch):
    scan = draw("<img src=x onerror=alert(1)>.png", "2024", "365", "1789")
    workspace = ("--workspace", tmp_path / "work")
    with serving(*workspace) as server:
        page.goto(server.url)
        page.select_option("#profile", "digits")
        page.set_input_files("#files", scan)
        expect(page.locator("#title")).to_have_text(scan.name)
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
        press(page, "Escape", "e")
        command = page.inner_text("#train").split()
        with page.expect_download() as download:
            press(page, "Enter")
        assert Path(download.value.path()).read_text() == "2024\n366\n1780\n"

    assert [sample.text for sample in hwr.read_dataset(command[-1])] == ["2024", "366", "1780"]
    if not find_spec("torch"):
        pytest.skip("all but the fine-tuning passed; that needs the train extra")
    monkeypatch.chdir(tmp_path)
    assert cli(*command[1:], "--minutes", 0.01, "--jobs", 1, "--keep-poor").exit_code == 0
    assert hwr.Model.open("digits-tuned.hwr").card["samples"] == 3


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
    texts = [line["text"] for line in saved_lines(page, server)]
    assert texts == ["Xin <b>བཀྲ་ཤིས། các bạn", "Hà Nội", "Số nhà mới", "Huế"]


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
    page.goto(server.url.split("#")[0] + "#/form")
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
    page.reload()  # the draft is kept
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
    assert slots[2].box == pytest.approx((300, 250, 600, 350), abs=2)

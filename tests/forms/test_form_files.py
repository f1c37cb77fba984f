import pytest

import hwr
from hwr.forms import FormReader, load_form

BOX = "box = [100, 100, 400, 200]"
TABLE = f'name = "t", type = "table", {BOX}'


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        (f'{{ name = "a", {BOX}, patern = "x" }}', r"form.toml: fields.a.patern: .* did you mean 'pattern'"),
        (f'{{ name = "a", {BOX}, type = "Date" }}', r"fields.a.type: .* did you mean 'date'"),
        (f"{{ {BOX} }}", "fields.1.name: this option must be given"),
        ('{ name = "a", box = [100, 100, 50, 200] }', r"\[left, top, right, bottom\] inside"),
        ('{ name = "a", box = [100, 100, 5000, 200] }', "1654×2339"),
        (f'{{ name = "a", {BOX} }}, {{ name = "a", {BOX} }}', "two columns named 'a'"),
        (f'{{ name = "page", {BOX} }}', "two columns named 'page'"),
        (f'{{ name = "a", {BOX}, type = "date" }}', "needs date_order"),
        (f'{{ name = "a", {BOX}, type = "amount" }}', "needs decimal"),
        (f'{{ name = "a", {BOX}, side = 2 }}', "names no `back`"),
        (f'{{ name = "a", {BOX}, type = "tick", cells = 3 }}', "has no `cells`"),
        (f'{{ name = "a", {BOX}, splits = [300, 200] }}', "must rise"),
        (f'{{ name = "a", {BOX}, lexicon = "gone.txt" }}', "fields.a: .*gone.txt: No such file"),
        (f'{{ name = "a", {BOX}, pattern = "(" }}', "fields.a: "),
        (
            f'{{ {TABLE}, rows = 2, columns = [{{ name = "c", left = 100, rigt = 200 }}] }}',
            "t.columns.c.rigt: .*'right'",
        ),
    ],
)
def test_a_mistake_is_named(form_file, fields, message):
    with pytest.raises(hwr.ProfileError, match=message):
        FormReader(load_form(form_file(fields)))


@pytest.mark.parametrize(
    ("head", "message"),
    [
        ("version = 2\nnovelty = 1", "version 2, newer"),
        ('version = 1\nblank = "gone.png"', "the blank: .*gone.png"),
        ('version = 1\nblank = "front.png"\nback = "front.png"', "no field has `side = 2`"),
        ('version = 1\nblank = "front.png"', "give --profile"),
    ],
)
def test_a_mistake_in_the_head_is_named(form_file, head, message):
    with pytest.raises(hwr.HwrError, match=message):
        FormReader(load_form(form_file(f'{{ name = "a", {BOX} }}', head)))


def test_the_back_may_repeat_a_field_of_the_front(form_file):
    def form(name):
        fields = f'{{ name = "card", {BOX} }}, {{ name = "again", {BOX}, side = 2, same_as = "{name}" }}'
        return load_form(form_file(fields, 'version = 1\nblank = "front.png"\nback = "front.png"'))

    assert [column.same_as for column in form("card").columns] == ["", "card"]
    with pytest.raises(hwr.ProfileError, match=r"fields.again.same_as: .* did you mean 'card'"):
        form("cart")


def test_a_profile_that_cannot_see_the_decimal_mark_is_refused(form_file):
    head = 'version = 1\nblank = "front.png"\nprofile = "tibetan"\ndecimal = ","'
    with pytest.raises(hwr.ProfileError, match="cannot read ','"):
        FormReader(load_form(form_file(f'{{ name = "a", {BOX}, type = "amount" }}', head)))


def test_the_fingerprint_follows_the_lexicon(form_file, tmp_path):
    def fingerprint(entries):
        (tmp_path / "words.txt").write_text(entries, encoding="utf-8")
        return FormReader(load_form(form_file(f'{{ name = "a", {BOX}, lexicon = "words.txt" }}'))).fingerprint

    assert fingerprint("an\nba\n") == fingerprint("\ufeffan \n\nba") != fingerprint("an\nca\n")

"""No number is dropped or added in silence."""

import re
import warnings
from datetime import date
from fractions import Fraction
from pathlib import Path
from zipfile import ZipFile

import pytest
from openpyxl import Workbook

from pygames import dice
from pygames.dice import Die

RED, BLUE = Die([2, 4, 9], "Red"), Die([1, 6, 8], "Blue")
CUBE = "Top,Bottom,Left,Right,Front,Back"


def noted(path, **options):
    with warnings.catch_warnings(record=True, action="always") as notes:
        dices = dice.read(path, **options)
    assert all(note.category is dice.ReadingWarning for note in notes)
    return dices, "\n".join(str(note.message) for note in notes)


def read(text, **options):
    Path("dice.txt").write_text(text, encoding="utf-8")
    return noted("dice.txt", **options)


def workbook(*rows, merge=None):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    if merge:
        book.active.merge_cells(merge)
    book.save("dice.xlsx")
    return "dice.xlsx"


def rewrite(path, old, new):
    with ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert any(re.search(old, part) for part in parts.values())
    with ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, re.sub(old, new, part))


@pytest.mark.parametrize("name", ["Max", "Min", "Notes", "Total eclipse", ":smile:", "Die A"])
@pytest.mark.parametrize(
    "form", ["Red,2,4,9\nBlue,1,6,8\n{},3,5,7", "Red,Blue,{}\n2,1,3\n4,6,5\n9,8,7"]
)
def test_a_name_alone_drops_nothing(name, form):
    assert read(form.format(name)) == ([RED, BLUE, Die([3, 5, 7], name)], "")


@pytest.mark.parametrize(
    ("text", "what"),
    [
        ("Red,2,4,9\nBlue,1,6,8\nTotal,3,10,17", "'Total' (line 3, cell 1)"),
        ("Red,2,4,9\nBlue,1,6,8\nMax,2,6,9\nMean,1.5,5,8.5", "'Max'"),
        (",Red,2,4,9\n,Blue,1,6,8\nTotal,,3,10,17", "'Total'"),
        (",Red,Blue\n,2,1\n,4,6\n,9,8\nTotal,15,15", "'Total'"),
        ("Red,Blue,Sum\n2,1,3\n4,6,10\n9,8,17", "'Sum'"),
        ("Die,1,2,3,Price\nRed,2,4,9,3\nBlue,1,6,8,1", "'Price'"),
        ("Die,Size (mm),a,b,c\nRed,16,2,4,9\nBlue,12,1,6,8", "'Size (mm)'"),
        ("Die,1,2,3,\nRed,2,4,9,15\nBlue,1,6,8,15", "'15'"),
        ("Die,Faces,,,Pips\nRed,2,4,9,15\nBlue,1,6,8,15", "'Pips'"),
        ("Red,2,4,9\nBlue,1,6,8\nTotal,,,30", "'Total'"),
        ("Red,2,4,9\nBlue,1,6,8\n\nYear,2024", "the text 'Year'"),
        ("die,side,value\nRed,1,2\nRed,2,4\nRed,3,9\nBlue,1,1\nBlue,2,6\nBlue,3,8", "'side'"),
        ("Die,1,2,3\nRed,2,4,9\nBlue,1,6,8\nTotal,4,12,20", "'Total'"),
        ("No.,Colour,A,B,C\n1,Red,2,4,9\n2,Blue,1,6,8", "'1' (line 2, cell 1)"),
        ("Red: 2 4 9\nBlue: 1 6 8\nWhich is best?", "the text 'Which is best?'"),
        ('{"dice": {"Red": [2,4,9], "Blue": [1,6,8]}, "spare": [[3,5,7]]}', "'spare'"),
        ("Author,Jane\n\nRed,2,4,9\nBlue,1,6,8", "the text 'Author'"),
        ("By,Jane\n\nRed,Blue\n2,1\n4,6\n9,8\n\nMade,in,May", "the text 'Made'"),
        ("My dice\nRed,2,4,9\nBlue,1,6,8", "the text 'My dice'"),
        ("Red,2,4,9\n#ff0000,3,5,7\nBlue,1,6,8", "the comment"),
        ('[{"name": "Red", "faces": [2,4,9], "weights": [1,1,2]}, {"Blue": [1,6,8]}]', "'weights'"),
    ],
)
def test_what_is_passed_over_is_said(text, what):
    dices, notes = read(text)
    assert dices == [RED, BLUE]
    assert f"passed over {what}" in notes


@pytest.mark.parametrize("sides", ["x,y,z", "I,II,III", "One,Two,Three", "1st,2nd,3rd", "Faces,,"])
def test_headings_that_list_sides(sides):
    assert read(f"Die,{sides}\nRed,2,4,9\nBlue,1,6,8") == ([RED, BLUE], "")


@pytest.mark.parametrize("heading", ["Sides", "Number"])
def test_a_heading_alone_adds_no_face(heading):
    with pytest.raises(ValueError, match=f"'{heading}' may or may not head a face"):
        read(f"Name,{heading},Face,Face\nRed,2,4,9\nBlue,2,6,8")


def test_the_sides_of_a_cube_are_not_dice():
    assert read(f"{CUBE}\n2,2,4,4,9,9") == ([Die([*RED] * 2)], "")


def test_a_number_that_may_be_no_face_is_pointed_out():
    assert "write d6" in read("Name,Sides\nRed,6\nBlue,8")[1]
    assert "several dice are called 'Die'" in read("Die 1 2 4 9\nDie 2 1 6 8")[1]


def test_a_price_is_no_seventh_face():
    dices, notes = read(f"Die,{CUBE},Price\nRed,2,2,4,4,9,9,3\nBlue,1,1,6,6,8,8,1")
    assert dices == [Die([*RED] * 2, "Red"), Die([*BLUE] * 2, "Blue")]
    assert "passed over 'Price'" in notes


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("Die,Oben,Unten,Preis\nRed,2,4,9\nBlue,1,6,8", "'Oben' may or may not head a face"),
        ("Red,2,4,9\nTotal,1,6,8", "'Total' does not sum up"),
    ],
)
def test_layout_settles_a_doubt(text, doubt):
    with pytest.raises(ValueError, match=f"{doubt}.*--layout"):
        read(text)
    dices, notes = read(text, layout="rows")
    assert [die.faces for die in dices] == [RED.faces, BLUE.faces]
    assert notes


@pytest.mark.parametrize(
    "corner", ["", "Die:", "Die #", "Die / Face", "__Name__", "<b>Die</b>", "Die (colour)"]
)
def test_a_decorated_corner_starts_a_header(corner):
    assert read(f"{corner},1,2,3\nRed,2,4,9\nBlue,1,6,8") == ([RED, BLUE], "")


def test_a_die_that_may_be_a_header_or_a_total_is_pointed_out():
    assert "as a die; if they number the sides" in read("0,1,2\n2,4,9")[1]
    dices, notes = read("Kostka,1,2,3\nRed,2,4,9\nRazem,3,6,12")
    assert [die.name for die in dices] == ["Kostka", "Red", "Razem"]
    assert re.search(r"read 'Kostka'.* as a die.*\n.*read 'Razem'.* as a die", notes)


@pytest.mark.parametrize("form", ["{},1,2", "{}: 1 2", '{{"{}": [1, 2]}}'])
def test_names_are_spelt_one_way_and_keep_their_colons(form):
    assert read(form.format("Gru\u0308n"))[0] == [Die([1, 2], "Grün")]
    assert read(form.format(":smile:"))[0] == [Die([1, 2], ":smile:")]


@pytest.mark.parametrize(
    ("row", "merge", "message"),
    [
        (["#REF!", 2, 4], None, "cell A2: #REF! is a spreadsheet's error"),
        (["Red", "#N/A", "#N/A"], None, "cell B2: #N/A"),
        ([date(2024, 1, 2), 2, 4], None, "cell A2: .* is a date"),
        (["Red", 2, date(2024, 1, 2)], None, "cell C2: .* is a date"),
        (["Red", 2, 4], "C2:D2", "cells C2:D2: they are merged"),
        (["Red", 2, "4"], "C2:D2", "cells C2:D2: they are merged"),
        (["Red", 2, 4], "C1:C2", "cells C1:C2: they are merged"),
    ],
)
def test_a_spoilt_cell_is_named(row, merge, message):
    with pytest.raises(ValueError, match=message):
        dice.read(workbook(["Blue", 1, 6], row, merge=merge))


def test_a_stored_zero_counts_only_if_it_was_computed():
    path = workbook(["Red", 2, "=B1-2"], ["Blue", 1, 6])
    rewrite(path, rb"<v ?/>|<v></v>", b"<v>0</v>")
    with pytest.raises(ValueError, match="cell C1: its formula was never computed"):
        dice.read(path)
    rewrite(path, rb'fullCalcOnLoad="1"', b"")
    assert dice.read(path)[0] == Die([0, 2], "Red")


def test_a_workbook_reads_as_it_shows():
    path = workbook(["My dice"], ["Dark\nred", 0.3, 1], ["Blue", 0.3, 1], merge="A1:C1")
    rewrite(path, rb"<v>0.3</v>", b"<v>0.30000000000000004</v>")
    assert noted(path)[0] == [Die([Fraction(3, 10), 1], name) for name in ("Dark red", "Blue")]


def test_sheet_chooses(run):
    book = Workbook()
    for sheet, shift in ((book.active, 0), (book.create_sheet("Later"), 1)):
        sheet.append(["Red", 2, 4 + shift])
        sheet.append(["Blue", 1, 6])
    book.save("dice.xlsx")
    analyse = ("dice", "analyse", "--file", "dice.xlsx", "--json")
    assert "--sheet" in run(*analyse).error
    assert run(*analyse, "--sheet", "later").json["dice"] == [[2, 5], [1, 6]]
    assert "'Later'" in run(*analyse, "--sheet", "Other").error
    assert "2 5" in run("dice", "play", "--file", "dice.xlsx", "--sheet", "Later").out
    assert "needs --file" in run("dice", "analyse", "d4", "d6", "--sheet", "Later").error
    with pytest.raises(ValueError, match="not a workbook"):
        read("1 2\n3 4", sheet="Later")


def test_a_bug_of_ours_is_not_blamed_on_the_workbook(monkeypatch):
    monkeypatch.setattr("pygames.dice._reading.workbook._cell", lambda *cell: int("bug"))
    with pytest.raises(ValueError, match=r"^invalid literal"):
        dice.read(workbook([1, 2]))

"""No number is dropped or added in silence."""

import re
from datetime import date
from fractions import Fraction
from pathlib import Path
from zipfile import ZipFile

import pytest
from openpyxl import Workbook

from pygames import dice
from pygames.dice import Die

RED, BLUE = Die([2, 4, 9], "Red"), Die([1, 6, 8], "Blue")


def read(text, **options):
    Path("dice.txt").write_text(text, encoding="utf-8")
    return dice.read("dice.txt", **options)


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
    assert read(form.format(name)) == [RED, BLUE, Die([3, 5, 7], name)]


@pytest.mark.parametrize(
    "text",
    [
        "Red,2,4,9\nBlue,1,6,8\nTotal,3,10,17\nMean,1.5,5,8.5",
        ",Red,2,4,9\n,Blue,1,6,8\nTotal,,3,10,17",
        "Red,2,4,9\nBlue,1,6,8\nMedian,1.5,5,8.5",
        "Würfel;Seite 1;Seite 2;Seite 3;Summe\nRed;2;4;9;15\nBlue;1;6;8;15",
        "Cara,Red,Blue\n1,2,1\n2,4,6\n3,9,8",
        "Red,Blue,Sum\n2,1,3\n4,6,10\n9,8,17",
        "Die,1,2,3\nRed,2,4,9\nBlue,1,6,8\nTotal,4,12,20",
        "No.,Colour,A,B,C\n1,Red,2,4,9\n2,Blue,1,6,8",
        "Die (colour),1st,2nd,3rd\nRed,2,4,9\nBlue,1,6,8",
        "Red: 2 4 9\nBlue: 1 6 8\nWhich is best?",
        "Author,Jane\n\nDie,1,2,3\nRed,2,4,9\nBlue,1,6,8",
        '"Red" "Blue"\n"1" 2 1\n"2" 4 6\n"3" 9 8',
        '{"Red": {"0": 2, "1": 4, "2": 9}, "Blue": {"0": 1, "1": 6, "2": 8, "3": null}}',
    ],
)
def test_what_is_harmless_changes_nothing(text):
    assert read(text) == [RED, BLUE]


@pytest.mark.parametrize(
    ("text", "where", "last"),
    [
        ("Die,1,2,Price\nRed,2,4,9\nBlue,1,6,8", "line 1, cell 4", BLUE),
        ("Plain,1,2,3\nBlue,1,6,8", "line 1, cell 1", BLUE),
        ("0,1,2\n1,6,8", "line 1, cell 1", Die(BLUE)),
        ("1,5,9\n2,1,8", "line 1, cell 1", Die([1, 2, 8])),
        ("Red,2,4,9\nTotal,1,6,8", "line 2, cell 1", Die(BLUE, "Total")),
        ("Red,2,4,9\nBlue,1,6,8\nRazem,3,10,17", "line 3, cell 1", Die([3, 10, 17], "Razem")),
        ("Red,2,4,9,15\nBlue,1,6,8,15", "line 1, cell 5", Die([1, 6, 8, 15], "Blue")),
        ("Die 1 4 9\nDie 2 6 8", "line 2, cell 2", Die([2, 6, 8], "Die")),
        ("Red,2,4\nMark 2,6,8", "line 2, cell 1", Die([6, 8], "Mark 2")),
        ("Name,Sides\nRed,6\nBlue,8", "line 2, cell 2", Die([8], "Blue")),
        ("1,2,4,9\n2,3,6,8", "line 1, cell 1", Die([2, 3, 6, 8])),
        ("Red 1 2 4 9\nBlue 2 1 6 8", "line 1, cell 2", Die([2, 1, 6, 8], "Blue")),
        ("Die,1,2,3\nRed,5,1,2\nBlue,1,6,8", "line 2, cell 2", BLUE),
        ("Die,1,2,3\nRed,5,5,5\nBlue,1,6,8", "line 2, cell 2", BLUE),
        ("Die,1,2,3\nRed,1,1,4\nBlue,1,6,8", "line 2, cell 2", BLUE),
        ("Lato 1,Lato 2,Lato 3\n2,4,9\n1,6,8", "line 1, cell 1", Die(BLUE)),
        ("A,2,4\nB,1,6\nRazem,3,10\nX,7,7", "line 3, cell 1", Die([7, 7], "X")),
        ("A,2,4\nB,1,6\nMoyenne,1.5,5", "line 3, cell 1", Die([1.5, 5], "Moyenne")),
        ("A,2,4\nB,1,6\nCount,2,2", "line 3, cell 1", Die([2, 2], "Count")),
        ("A,2,4\nB,1,6\nMin,1,4\nX,7,7", "die 3", Die([7, 7], "X")),
        ("A: 2 4\nB: 1 6\nMax: 2 6", "die 3", Die([2, 6], "Max")),
        ("A: 2 4\nB: 1 6\nMedian: 1.5 5", "die 3", Die([1.5, 5], "Median")),
        ('{"A": [2, 4], "B": [1, 6], "Total": [3, 10]}', "die 3", Die([3, 10], "Total")),
        ("Red-2,4,9\nBlue-1,6,8", "line 1, cell 1", Die([6, 8], "Blue-1")),
        ("Die 2,4,9\nDie 1,6,8", "line 1, cell 1", Die([6, 8], "Die 1")),
        ("Red-2,4,9", "line 1, cell 1", Die([4, 9], "Red-2")),
        ('"Red" 2, 4, 9\n"Blue" 1, 6, 8', "line 1, cell 1", Die([6, 8], "Blue 1")),
        ("Red \u2013 2, 4\nBlue \u20131, 6, 8", "line 1, cell 1", Die([6, 8], "Blue \u20131")),
        ("Die,1,2,3\nRed,2,3,5\nBlue,8,6,2", "line 2, cell 2", Die([2, 6, 8], "Blue")),
        ("Red,2,4\n#old,1,6", "line 2", Die([1, 6], "#old")),
    ],
)
def test_layout_settles_a_doubt(text, where, last):
    with pytest.raises(ValueError, match=f'{where}: .*layout="rows"'):
        read(text)
    assert read(text, layout="rows")[-1] == last


def test_dice_listed_by_their_lowest_faces_have_no_index():
    assert read("Blue,1,6,8\nRed,2,4,9") == [BLUE, RED]
    assert read("1 1 6 6 8 8\n2 2 4 4 9 9") == [Die([*BLUE, *BLUE]), Die([*RED, *RED])]


@pytest.mark.parametrize(
    "text",
    [
        "Value,A,B\n1,1,2\n2,0,2\n3,3,0",
        "Die,1,2,3,Total\nA,1,0,3,4\nB,2,2,,4",
        "Die;P(1);P(2);P(3)\nA;0,25;0;0,75\nB;0,5;0,5;0",
        "Face,A,B\n1,25%,50%\n2,0%,50%\n3,75%,0%\nTotal,100%,100%",
        '{"A": {"1": 1, "2": 0, "3": 3}, "B": {"1": 1, "2": 1}}',
    ],
)
def test_counts(text):
    with pytest.raises(ValueError, match='layout="counts"'):
        read(text)
    chances = {die.name: die.chances for die in read(text, layout="counts")}
    assert chances == {"A": {1: 0.25, 3: 0.75}, "B": {1: 0.5, 2: 0.5}}


def test_a_record_may_have_counts_of_any_size():
    (die,) = read(f'[{{"faces": [3, 6], "counts": [{10**1500}, 1]}}]')
    assert die.counts == {3: 10**1500, 6: 1}
    with pytest.raises(ValueError, match="'spare'"):
        read('[{"faces": [3, 6], "spare": [5, 1]}]')


@pytest.mark.parametrize("form", ["{},1,2", "{}: 1 2", '{{"{}": [1, 2]}}'])
def test_names_are_spelt_one_way_and_keep_their_colons(form):
    assert read(form.format("Gru\u0308n")) == [Die([1, 2], "Grün")]
    assert read(form.format(":smile:")) == [Die([1, 2], ":smile:")]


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
    rewrite(path, rb'fullCalcOnLoad="1"', b'calcMode="manual"')
    with pytest.raises(ValueError, match="cell C1"):
        dice.read(path)
    rewrite(path, rb'calcMode="manual"', b"")
    assert dice.read(path)[0] == Die([0, 2], "Red")


def test_a_workbook_reads_as_it_shows():
    path = workbook(["My dice"], ["Dark\nred", 0.3, 1], ["Blue", 0.3, 1], merge="A1:C1")
    rewrite(path, rb"<v>0.3</v>", b"<v>0.30000000000000004</v>")
    assert dice.read(path) == [Die([Fraction(3, 10), 1], name) for name in ("Dark red", "Blue")]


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


@pytest.mark.parametrize(
    "header", ["Die,Side 1,Side 2,Side 3", "Die,1,2,3", "Die,A,B,C", "Die,Faces,,"]
)
@pytest.mark.parametrize("rows", ["Red,worm,4,9\nBlue,worm,6,8", "Red,2,4,worm\nBlue,1,6,worm"])
def test_a_side_of_symbols_is_not_a_column_of_notes(header, rows):
    with pytest.raises(ValueError, match="'worm' is not a number"):
        read(f"{header}\n{rows}")


@pytest.mark.parametrize(("red", "blue"), [("**Red**", "**Blue**"), ("\U0001f534", "\U0001f535")])
def test_a_name_may_start_with_a_symbol(red, blue):
    assert read(f"{red} 2, 4, 9\n{blue} 1, 6, 8") == [Die(RED, red), Die(BLUE, blue)]


@pytest.mark.parametrize("mark", ["*", "-", "\u2022"])
def test_a_list_mark_is_no_name(mark):
    assert read(f"{mark} 2, 4, 9\n{mark} 1, 6, 8") == [Die(RED), Die(BLUE)]


def test_a_roll_after_a_name_may_have_spaces():
    assert read("Sword 1d2 + 2\nAxe 1d2 - 1") == [Die([3, 4], "Sword"), Die([0, 1], "Axe")]
    assert read("Axe 1d2 - 1d1\nBow - d2") == [Die([0, 1], "Axe"), Die([1, 2], "Bow")]
    assert read("d2 - d1\nd2 + 1") == [Die([0, 1]), Die([2, 3])]


@pytest.mark.parametrize("text", ["Red: 500,1,000", "Red,500,1,050\nBlue,2,4,9", "Red 1,000"])
def test_thousands_are_not_split_into_faces(text):
    with pytest.raises(ValueError, match=r"write.* thousands without a mark"):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "die,face,count\nRed,2,2\nBlue,4,3\nRed,4,1",
        "die,face,count,\nRed,2,2,\nBlue,4,3,\nRed,4,1,\nTotal,10,6,",
        "Pips,Red,Blue\n2,2,0\n4,1,3",
        "Result,Red,Blue\n2,2,0\n4,1,3",
    ],
)
def test_counts_are_refused_and_then_read_as_the_refusal_says(text):
    with pytest.raises(ValueError, match='layout="counts"'):
        read(text)
    assert read(text, layout="counts") == [Die([2, 2, 4], "Red"), Die([4, 4, 4], "Blue")]


def test_two_spellings_of_an_accent_are_one_name():
    assert read("Name,Face\nRos\u00e9,2\nRose\u0301,4") == [Die([2, 4], "Ros\u00e9")]

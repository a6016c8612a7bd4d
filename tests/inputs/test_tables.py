import io
import zipfile

import numpy as np
import openpyxl
import pytest

from democho.core import limits
from democho.core.errors import InputError
from democho.inputs import InputFile, load_demonstrations, load_mission, read_demonstrations

ROWS = [(1, 0.125, -0.6), (1, -0.15, -0.55), (2, 1.1, 0.05), (2, 0.0, -0.725)]
CLEAN = [((0.125, -0.6), (-0.15, -0.55)), ((1.1, 0.05), (0.0, -0.725))]
ONE = [CLEAN[0] + CLEAN[1]]
MISSION = load_mission("aac")


def table(header, line, scale=1):
    lines = (line.format(d=d, x=round(x * scale, 6), y=round(y * scale, 6), i=i) for i, (d, x, y) in enumerate(ROWS))
    return "\n".join([header, *lines, ""]).lstrip("\n")


def read(content, name="marks.csv", mission=MISSION):
    data = content.encode() if isinstance(content, str) else content
    return read_demonstrations(InputFile(name, data), mission)


def points(content, name="marks.csv", mission=MISSION):
    return [demonstration.points for demonstration in read(content, name, mission)]


def savetxt(array, **options):
    stream = io.StringIO()
    np.savetxt(stream, array, **options)
    return stream.getvalue()


def workbook(**sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


PLAIN = table("demo,x,y", "{d},{x},{y}")
NOTED = table("demo,x,y,note", "{d},{x},{y},café")
SPELLINGS = {
    "plain": PLAIN,
    "semicolons and decimal commas": PLAIN.replace(",", ";").replace(".", ","),
    "tabs and decimal commas": PLAIN.replace(",", "\t").replace(".", ","),
    "spaces and decimal commas": PLAIN.replace(",", "   ").replace(".", ","),
    "quoted decimal commas": table("demo,x,y", '{d},"{x}","{y}"').replace(".", ","),
    "spaces after commas": PLAIN.replace(",", ", "),
    "BOM and CRLF": PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": PLAIN.replace("\n", "\r"),
    "UTF-16": NOTED.replace(",", "\t").encode("utf-16"),
    "Windows-1252": NOTED.encode("cp1252"),
    "typographic minus": NOTED.replace("-", "−"),
    "title and empty rows": "Lab 3, 14 May 2026\n\n" + PLAIN.replace("\n", "\n,,\n"),
    "Excel's sep line": "sep=;\n" + PLAIN.replace(",", ";"),
    "case and order": table("Y,Demo,X", "{y},{d},{x}"),
    "other names": table("Trial,pos_x,posY", "sketch {d},{x},{y}"),
    "extra columns": table("id,demo,x,y,heading,x_error", "{i},{d},{x},{y},90,0.01"),
    "pandas": table(",demo,x,y", "{i},{d},{x},{y}"),
    "pandas without names": table(",0,1,2", "{i},{d},{x},{y}"),
    "R": '"demo" "x" "y"\n' + "".join(f'"{i}" {d} {x} {y}\n' for i, (d, x, y) in enumerate(ROWS, 1)),
    "numpy": savetxt(ROWS),
    "numpy with a header": savetxt(ROWS, header="demo x y"),
    "numpy with commas": savetxt(ROWS, header="demo,x,y", delimiter=","),
    "numpy with commas in the header only": savetxt(ROWS, header="demo,x,y"),
    "no header": table("", "{d},{x},{y}"),
    "centimetres": table("demo,x (cm),y (cm)", "{d},{x},{y}", 100),
    "centimetres between spaces": table("demo x [cm] y [cm]", "{d} {x} {y}", 100),
    "millimetres": table("demo,x_mm,y_mm", "{d},{x},{y}", 1000),
    "thousands separators": table("demo\tx_mm\ty_mm", "{d}\t{x:,.1f}\t{y:,.1f}", 1000),
    "a row of units": table("demo,x,y\n-,cm,cm", "{d},{x},{y}", 100),
    "merged labels": PLAIN.replace("1,-0.15", ",-0.15").replace("2,0.0", ",0.0"),
    "comments and a code fence": f"```csv\n{PLAIN}# the end\n```\n",
    "rows commented out": PLAIN.replace("2,1.1", "# 1,0.9,0.5\n#2,0,0\n// 3,0,0\n2,1.1"),
    "a row commented out, and no header": table("#7,0,0", "{d},{x},{y}"),
    "an old header commented out": "# y,x\n" + PLAIN,
    "names that start with #": table("demo,x,y", "#{d},{x},{y}"),
    "names that are equal as numbers": PLAIN.replace("\n1,", "\n1.1,").replace("\n2,", "\n1.10,"),
    "one name spelt in two ways": PLAIN.replace("1,-0.15", "1.0,-0.15"),
    "notes with spaces": table("demo,when,x,y,note", "{d},2026-05-14 10:02,{x},{y},by the wall at 3 m"),
    "labels that name robots": table("demo,x,y,label", "{d},{x},{y},{i}"),
    "labels that name demonstrations": table("demo,x,y,label,quality", "{d},{x},{y},ring {d},0.9{i}"),
    "the time of the end": table("demo,time,x,y", "{d},120,{x},{y}"),
    "a date and a kind of robot": table("demo,timestamp,robot,x,y", "{d},2026-05-14 10:0{d},e-puck,{x},{y}"),
    "one frame": table("run,frame,id,x,y", "{d},1200,{i},{x},{y}"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_each_spelling_gives_the_clean_demonstrations(spelling):
    assert [(d.points, d.time, d.avoid) for d in read(SPELLINGS[spelling])] == [(marks, None, False) for marks in CLEAN]


@pytest.mark.parametrize("line", ["{x},{y}", "{x} {y}", "{i},{x},{y}", "epuck{i};{x};{y}"])
def test_a_table_with_no_labels_is_one_demonstration(line):
    assert points(table("", line)) == ONE


def test_the_swarm_size_says_whether_0_1_is_a_header_or_a_mark():
    text = table("0,1", "{x},{y}")
    assert points(text, mission=MISSION.replace(robots=4)) == ONE
    assert points(text, mission=MISSION.replace(robots=5)) == [((0, 1), *ONE[0])]


def test_times_divide_a_demonstration():
    found = read("time (ms),x,y\n" + "".join(f"{d * 60_000},{x},{y}\n" for d, x, y in ROWS))
    assert [(d.time, d.points) for d in found] == [(60, CLEAN[0]), (None, CLEAN[1])]


def rated(name, *cells):
    return f"demo,x,y,{name}\n" + "".join(f"{d},{x},{y},{cell}\n" for (d, x, y), cell in zip(ROWS, cells, strict=True))


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("label", "good", "bad"),
        ("Label", "", "Not like this"),
        ("label", "yes", "no"),
        ("class", "1", "-1"),
        ("quality", "positive", "negative"),
        ("is_good", "TRUE", "FALSE"),
        ("good", "1.0", "0.0"),
        ("avoid", "", "x"),
        ("avoid", "no", "yes"),
        ("remark", "good example", "bad example"),
    ],
)
def test_a_bad_example_is_one_to_avoid(name, good, bad):
    for text in rated(name, good, good, bad, bad), rated(name, good, "", bad, ""):
        assert [(d.points, d.avoid) for d in read(text)] == [(CLEAN[0], False), (CLEAN[1], True)]


@pytest.mark.parametrize("header", ["x,y,label", "x,y,demo"])
def test_good_and_bad_alone_tell_two_demonstrations_apart(header):
    text = table(header, "{x},{y},{d}").replace(",1\n", ",bad\n").replace(",2\n", ",good\n")
    assert [(d.points, d.avoid) for d in read(text)] == [(CLEAN[0], True), (CLEAN[1], False)]


REFUSED = [
    (rated("label", "good", "bad", "good", "good"), "line 3 is marked as bad, but not all"),
    (rated("label", "ring", "ring", "bad", "bad"), "line 2: it is not clear whether 'ring'"),
    (rated("label", "good", "good", "not bad", "not bad"), "line 4: it is not clear whether 'not bad'"),
    (rated("label", 1, 1, 0, 0), "line 4: it is not clear whether '0'"),
    (rated("avoid", "no", "no", "maybe", "maybe"), "'maybe' under 'avoid'"),
    (rated("weight", 1, 1, -1, -1), "'-1' under 'weight'"),
    ("demo,x,y\n1.1,0,0\n1.9,0,0\n1.1,0,0\n", "line 4: .*may have shortened 1.10"),
    (table("x,y", "{x},{y}", 100), "line 2.*centimetres"),
    (table("x,y", "{x},{y}", 10), "line 2.*outside the arena.*centimetres"),
    (table("x (cm),y", "{x},{y}"), "only one of x and y has a unit"),
    (table("x (px),y (px)", "{x},{y}"), r"'x \(px\)' is in a unit"),
    ("x_mm;y_mm\n1,100;0\n", "line 2: '1,100' could have a decimal mark or a thousands"),
    ("x,y\n0,5,0,25\n", "line 2 has 4 cells.*decimal commas"),
    ("x,y\n0.1,0.2\nnan,0.3\n", "line 3: x is 'nan'"),
    ("x,y\n0.1,0.2\n1e999,0.3\n", "line 3.*outside"),
    ("x,y\n0.1,0.2\n#N/A,#N/A\n", "line 3: x is '#N/A'"),
    ("x,y\n0.1,0.2\n0.3,\n", "line 3: y is missing"),
    ("\t0.1\n0.2\t0.3\n", "line 1 is neither"),
    ("0.1,0.2\nx,y\n0.3,0.4\n", "line 1 has numbers above the header"),
    ("x,y\n0.1,0.2\nx,y\n0.3,0.4\n", "line 3 repeats the header"),
    ('x,y,note\n0.1,0.2,"oh\n0.3,0.4,b\n', "quote that is not closed"),
    (PLAIN + "Mean,0.2,0.3\n", "line 6 is a summary"),
    ("x,y,X\n0,0,0\n", "'x' and 'X' could both be x"),
    (table("east,north", "{x},{y}"), "no columns are named x and y"),
    (table("", "{x},{y},0"), "3 columns and no header"),
    (table("0,1", "{x},{y}"), "line 1 could be a mark"),
    (table("frame,id,x,y", "{d},{i},{x},{y}"), "'frame' has 2 values.*`time` column"),
    (table("id,x,y", "{d},{x},{y}"), "line 3: robot '1' is listed a second time"),
    (table("time,x,y", "{i},{x},{y}"), "line 2: the time 0 s"),
    (table("timestamp,x,y", "1798872329,{x},{y}"), "Count seconds from the start"),
    (table("time,x,y", "119.{i},{x},{y}"), "a time of its own"),
    ("take,x,y\n" + "".join(f"{k // 20},{k / 100},0\n" for k in range(40)), "'take' divides the rows"),
    ("x,y\n0,0\n1.3,0\n", r"line 3: the mark at \(1.3, 0\) is outside the arena"),
    ("", "no positions"),
    ("x,y\n" + "0,0\n" * (limits.MARKS + 1), "limit is 10,000"),
    ("x,y\n" + "0,0\n" * (limits.TABLE_ROWS + 1), "limit of 200,000 rows"),
    ("demo,x,y\n" + "".join(f"{k},0,0\n" for k in range(1001)), "limit is 1,000"),
    (b"\x89PNG\0\0\0", "not a text file"),
]


@pytest.mark.parametrize(("content", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_a_doubtful_table_is_refused_with_the_cause(content, message):
    with pytest.raises(InputError, match=rf"^marks\.csv: .*{message}"):
        read(content)


def test_a_workbook_gives_every_sheet_with_positions():
    first = [["Sketches"], [], [None, "X (cm)", "Y (cm)"], [None, 12.5, -60], [None, "-15", "-55,0"]]
    assert points(workbook(notes=[["drawn on Monday"]], a=first, b=CLEAN[1]), "m.xlsx") == CLEAN


def test_notes_and_what_is_hidden_in_a_workbook_are_not_marks():
    places = [["Black disc centre", 0, -0.6], ["White disc centre", 0, 0.6]]
    marks = [["x", "y"], CLEAN[0][0], (0.5, 0.5), CLEAN[0][1]]
    data = workbook(a=marks, old=marks, Sheet2=places, Notes=[["what", "x", "y"], *places])
    book, stream = openpyxl.load_workbook(io.BytesIO(data)), io.BytesIO()
    book["old"].sheet_state, book["a"].row_dimensions[3].hidden = "hidden", True
    book.save(stream)
    assert points(stream.getvalue(), "m.xlsx") == CLEAN[:1]


def test_a_workbook_names_the_sheet_of_a_fault():
    with pytest.raises(InputError, match="sheet 'b': line 3: y is missing"):
        read(workbook(b=[["x", "y"], [0, 0], [0, "=A1"]]), "m.xlsx")


def test_a_workbook_that_unpacks_past_the_limit_is_refused():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(limits.FILE_BYTES + 1))
    with pytest.raises(InputError, match="unpacked, the workbook is over the limit"):
        read(stream.getvalue(), "m.xlsx")


def test_a_folder_is_read_in_natural_order_without_its_litter(tmp_path):
    for number in (10, 2):
        (tmp_path / f"demo{number}.csv").write_text(f"x,y\n{number / 10},0\n")
    for litter in (".DS_Store", "~$demo.xlsx", "README.txt"):
        (tmp_path / litter).write_text("litter")
    assert [d.points for d in load_demonstrations(tmp_path)] == [((0.2, 0),), ((1, 0),)]


def test_a_misspelt_path_gets_a_suggestion(tmp_path):
    (tmp_path / "marks.csv").write_text(PLAIN)
    with pytest.raises(InputError, match=r"no such file\. Did you mean 'marks\.csv'"):
        load_demonstrations(tmp_path / "mraks.csv")


def test_a_space_after_each_comma_leaves_three_decimals_as_they_are(tmp_path):
    (tmp_path / "marks.csv").write_text("demo, x, y\n1, 0.055, -0.692\n1, -0.184, 0.001\n")
    (marks,) = load_demonstrations(tmp_path / "marks.csv")
    assert marks.points == ((0.055, -0.692), (-0.184, 0.001))

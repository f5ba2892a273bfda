"""Word's tables, and the text that it keeps outside a document's paragraphs."""

from pathlib import Path

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from integrations.knowledge.file_reader import passages_of
from tests.integrations.knowledge.files import saved

SAMPLES = Path(__file__).with_name("samples")
W = nsdecls("w")


def table(holder, rows, *merges):
    made = holder.add_table(len(rows), len(rows[0]))
    for start, end in merges:
        made.cell(*start).merge(made.cell(*end))
    for down, row in enumerate(rows):
        for along, text in enumerate(row):
            if text:
                made.cell(down, along).text = text
    return made


def said(document):
    return passages_of(".docx", saved(document))


def sample(name):
    return passages_of(".docx", (SAMPLES / name).read_bytes())


def test_a_title_across_a_table_leads_each_row():
    assert sample("merged-title.docx") == [
        "Price list: Service: Swim; Members: $4; Guests: $9.",
        "Price list: Service: Sauna; Members: $6; Guests: $14.",
    ]


def test_a_table_inside_a_cell_is_led_by_its_row():
    assert sample("nested-table.docx") == [
        "The pool is open every day.",
        "Hire: Towel: $2.",
        "Hire: Locker: $3.",
    ]


def test_a_cell_merged_down_a_long_column_belongs_to_every_row():
    _, *rows = sample("merged-column.docx")
    assert len(rows) > 900
    assert rows == [f"North: Town {number}." for number in range(len(rows))]


@pytest.mark.parametrize(
    ("rows", "merges", "wanted"),
    [
        (
            [["Service", "Members", "Guests"], ["Weekdays", "", ""], ["Swim", "$4", "$9"],
             ["Weekends", "", ""], ["Swim", "Free", ""], ["Prices include tax", "", ""]],
            [((1, 0), (1, 2)), ((3, 0), (3, 2)), ((4, 1), (4, 2)), ((5, 0), (5, 2))],
            ["Weekdays: Service: Swim; Members: $4; Guests: $9.",
             "Weekends: Service: Swim; Members: Free; Guests: Free.", "Prices include tax."],
        ),
        (
            [["Service", "Price", ""], ["", "Members", "Guests"], ["Swim", "$4", "$9"]],
            [((0, 0), (1, 0)), ((0, 1), (0, 2))],
            ["Service: Swim; Price Members: $4; Price Guests: $9."],
        ),
        ([["Hours", ""], ["Monday", "9 to 5"]], [((0, 0), (0, 1))], ["Hours: Monday: 9 to 5."]),
        (
            [["Prices", "", ""], ["Service", "Members", "Guests"], ["Swim", "$4", "$9"]],
            [],
            ["Prices: Service: Swim; Members: $4; Guests: $9."],
        ),
        ([["Can I park?"], ["Yes, behind the pool."]], [], ["Can I park? Yes, behind the pool."]),
    ],
    ids=["sections and a note", "a header of two rows", "two columns", "an unmerged title", "a frame"],
)  # fmt: skip
def test_merged_cells(rows, merges, wanted):
    table(document := docx.Document(), rows, *merges)
    assert said(document) == wanted


HEADER, SWIM = ["Service", "Members", "Guests"], ["Swim", "$4", "$9"]
SAID = "Service: Swim; Members: $4; Guests: $9."


@pytest.mark.parametrize(
    ("rows", "merges", "wanted"),
    [
        (
            [["Prices", "", "", "2027"], [*HEADER, "Kids"], [*SWIM, "$2"]],
            [((0, 0), (0, 2))],
            ["Prices 2027: Service: Swim; Members: $4; Guests: $9; Kids: $2."],
        ),
        (
            [["", "Price", ""], HEADER, SWIM],
            [((0, 1), (0, 2))],
            ["Service: Swim; Price Members: $4; Price Guests: $9."],
        ),
        ([["", "Prices", ""], HEADER, SWIM], [], [f"Prices: {SAID}"]),
        (
            [["Prices", "", ""], HEADER, SWIM, ["Hours", "", ""], ["Day", "Opens", "Closes"],
             ["Monday", "9am", "5pm"]],
            [((0, 0), (0, 2)), ((3, 0), (3, 2))],
            [f"Prices: {SAID}", "Hours: Day: Monday; Opens: 9am; Closes: 5pm."],
        ),
        (
            [HEADER, SWIM, ["Sundays", "", ""], ["Gym", "Free", "Closed"], SWIM],
            [((2, 0), (2, 2))],
            [SAID, "Sundays: Service: Gym; Members: Free; Guests: Closed.", f"Sundays: {SAID}"],
        ),
        (
            [["Name", "", "Town"], ["Ana", "Ruiz", "Bath"], ["Tom", "Lee", "York"]],
            [((0, 0), (0, 1))],
            ["Name: Ana; Name: Ruiz; Town: Bath.", "Name: Tom; Name: Lee; Town: York."],
        ),
    ],
    ids=["a dated title", "an empty corner", "a centred title", "two headers", "words as values", "no title"],
)  # fmt: skip
def test_titles_and_headers_are_told_apart(rows, merges, wanted):
    table(document := docx.Document(), rows, *merges)
    assert said(document) == wanted


def test_a_table_inside_a_named_column_keeps_its_row_and_its_column():
    outer = table(document := docx.Document(), [["Club", "Town", "Hire"], ["Lido", "Bath", ""]])
    table(outer.cell(1, 2), [["Towel", "$2"]])
    assert said(document) == ["Club: Lido; Town: Bath.", "Lido: Hire: Towel: $2."]


def test_text_boxes_footnotes_and_a_footers_phone_number_are_read():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Handbook, page 1"
    document.sections[0].footer.paragraphs[0].text = "Ring us on 020 7946 0958"
    run = document.add_paragraph("Returns take 30 days.").add_run()._r
    run.append(parse_xml(f'<w:footnoteReference {W} w:id="2"/>'))
    note = '<w:footnote w:id="2"><w:p><w:r><w:t>Not on sale items.</w:t></w:r></w:p></w:footnote>'
    part = Part(
        PackURI("/word/footnotes.xml"),
        CONTENT_TYPE.WML_FOOTNOTES,
        f"<w:footnotes {W}>{note}</w:footnotes>".encode(),
    )
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    box = "<w:pict><w:txbxContent><w:p><w:r><w:t>Parking is free.</w:t></w:r></w:p></w:txbxContent></w:pict>"
    both = f'<mc:Choice Requires="wps">{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>'
    mc = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    run.append(parse_xml(f"<mc:AlternateContent {W} {mc}>{both}</mc:AlternateContent>"))
    assert said(document) == [
        "Ring us on 020 7946 0958.",
        "Returns take 30 days. Not on sale items.",
        "Parking is free.",
    ]

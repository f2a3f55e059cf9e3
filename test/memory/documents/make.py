"""Writes the documents beside it. It needs python-docx, openpyxl, python-pptx, reportlab and pypdf."""
import datetime
import io
import os

import docx
import openpyxl
import pptx
import pypdf
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pypdf.annotations import FreeText
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas

os.chdir(os.path.dirname(os.path.abspath(__file__)))


def fill(table, rows):
    for y, row in enumerate(rows):
        for x, text in enumerate(row):
            table.cell(y, x).text = text


document = docx.Document()
document.add_heading("Travel policy", 0)
document.add_heading("Hotels", 1)
paragraph = document.add_paragraph("A night in Lyon may cost ")
paragraph.add_run("140 euros").bold = True
paragraph.add_run(" & no more <really>.")
document.add_comment(paragraph.runs[1], text="Agreed with the auditor.", author="Ines")
document.add_heading("Meals", 1)
fill(document.add_table(2, 2), [["City", "Allowance"], ["Tromsø", "61"]])
document.sections[0].footer.paragraphs[0].text = "Helpdesk extension 4471"
document.save("policy.docx")

book = openpyxl.Workbook()
sheet = book.active
sheet.title = "Prices"
for row in [["Price list"], [], ["Article", "Code", "Price", "Since", "Gross"], ["Kettle", 42, 19.9, datetime.date(2026, 3, 1), "=C4*1.2"]]:
    sheet.append(row)
sheet["B4"].number_format = "00000"
sheet["C4"].number_format = "0.00"
depots = book.create_sheet("Depots")
for row in [["Depot", "Manager"], ["Gdańsk", "Okafor"]]:
    depots.append(row)
scratch = book.create_sheet("Scratch")
scratch.append(["zeppelin"])
scratch.sheet_state = "hidden"
book.save("prices.xlsx")

deck = pptx.Presentation()
last = deck.slides.add_slide(deck.slide_layouts[5])
last.shapes.title.text = "Outlook"
data = CategoryChartData()
data.categories = ["Spring", "Autumn"]
data.add_series("Turnover", (12, 34))
last.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, 0, 0, 9999, 9999, data)
first = deck.slides.add_slide(deck.slide_layouts[1])
first.shapes.title.text = "Launch"
first.placeholders[1].text = "The walrus ships in May\vand not before"
first.notes_slide.notes_text_frame.text = "Mention the embargo."
first.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "Grouped remark"
fill(first.shapes.add_table(2, 2, 0, 0, 9999, 9999).table, [["Region", "Owner"], ["Baltic", "Maya"]])
# The slides are shown in another order than that of their files.
order = deck.slides._sldIdLst
order.insert(0, order[1])
deck.save("launch.pptx")

canvas = Canvas("cjk.pdf", invariant=True)
for font, text in [("HeiseiMin-W3", "返品は三十日以内です。"), ("STSong-Light", "退货期限为十五天。"), ("HYSMyeongJo-Medium", "반품 기간은 열흘입니다.")]:
    pdfmetrics.registerFont(UnicodeCIDFont(font))
    canvas.setFont(font, 12)
    canvas.drawString(72, 720, text)
    canvas.showPage()
canvas.save()

blank = io.BytesIO()
canvas = Canvas(blank, invariant=True)
form = canvas.acroForm
for y, label in [(720, "Claimant"), (690, "Remarks"), (660, "Country"), (570, "PIN")]:
    canvas.drawString(72, y, label)
form.textfield(name="Text1", x=160, y=715, height=20)
form.textfield(name="Text2", x=160, y=685, height=20)
form.choice(name="country", value="NO", options=[("Norway", "NO"), ("Peru", "PE")], x=160, y=655, height=20)
form.textfield(name="pin", value="739104", fieldFlags="password", x=160, y=565, height=20)
for x, label, checked in [(72, "Urgent", True), (240, "Insured", False)]:
    form.checkbox(name=label.lower(), checked=checked, x=x, y=626, size=14)
    canvas.drawString(x + 20, 630, label)
for x, label in [(72, "Cheque"), (240, "Transfer")]:
    form.radio(name="payment", value=label.lower(), selected=label == "Transfer", x=x, y=596, size=14)
    canvas.drawString(x + 20, 600, label)
canvas.save()
writer = pypdf.PdfWriter(clone_from=blank)
writer.update_page_form_field_values(writer.pages[0], {"Text1": "Zoë Lindqvist"})
writer.add_annotation(0, FreeText(text="Approved by Omar", rect=(300, 100, 450, 120)))
writer.write("claim.pdf")

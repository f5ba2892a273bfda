import io

import openpyxl


def workbook(*rows, formats=None, hidden=(), **sheets):
    """An .xlsx file's bytes. `formats` has a number format by cell, for the first sheet."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, lines in (sheets or {"Sheet1": rows}).items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for line in lines:
            sheet.append(line)
    for place, style in (formats or {}).items():
        book.worksheets[0][place].number_format = style
    book.save(data := io.BytesIO())
    return data.getvalue()

"""Makes small real PDF and Word files."""

import docx
import pypdf
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject


def names(**entries):
    return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})


def write_pdf(path, *pages, password=None):
    """Each page is a list of lines. One with no lines is like a scan: it has no text."""
    writer = pypdf.PdfWriter()
    font = names(
        Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica")
    )
    for lines in pages:
        page = writer.add_blank_page(595, 842)
        page[NameObject("/Resources")] = names(Font=names(F1=font))
        stream = DecodedStreamObject()
        shown = " ".join(f"({line}) Tj T*" for line in lines)
        stream.set_data(f"BT /F1 12 Tf 18 TL 72 760 Td {shown} ET".encode("ascii"))
        page.replace_contents(stream)
        page.compress_content_streams()
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-256")
    writer.write(path)


def write_docx(path, before, rows, after):
    document = docx.Document()
    document.add_paragraph(before)
    table = document.add_table(len(rows), len(rows[0]))
    for row, values in zip(table.rows, rows, strict=True):
        for cell, value in zip(row.cells, values, strict=True):
            cell.text = value
    document.add_paragraph(after)
    document.save(path)

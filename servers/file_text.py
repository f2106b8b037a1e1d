"""The text of a real file, for folder.py. Each library is imported when it is first needed."""

import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mcp.server.mcpserver.exceptions import ResourceError

MAX_FILE_MB = 20
MAX_UNPACKED_MB = 100  # a Word file is a zip archive
MAX_PAGES = 1_000
# With more to choose from, a lone £ is as likely to be read as Polish or Thai.
ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "big5hkscs", "cp932", "cp949", "cp1251", "cp1252"),
]
_MOST_COLUMNS = 63  # of a table in Word
_LEGACY_OFFICE = b"\xd0\xcf\x11\xe0"


class Unreadable(Exception):
    """Completes the sentence "report.pdf ..."."""


def read_text(path: Path) -> str:
    """A `ResourceError` keeps its text on the way to the client, from a tool or a resource."""
    try:
        if (reader := READERS.get(path.suffix.lower())) is None:
            raise Unreadable(f"is not of a kind that this server reads: {' '.join(READERS)}")
        if path.stat().st_size > MAX_FILE_MB * 10**6:
            raise Unreadable(f"is too large: the limit is {MAX_FILE_MB} MB")
        return reader(path)
    except Unreadable as reason:
        raise ResourceError(f"{path.name} {reason}.") from None
    except PermissionError:
        raise ResourceError(f"{path.name} cannot be opened: permission is denied.") from None
    except Exception as error:  # parsers raise errors of every type for a damaged file
        kind = f"{type(error).__name__}: {str(error)[:200]}"
        raise ResourceError(
            f"{path.name} is damaged, or not what its name says ({kind})."
        ) from None


def plain_text(path: Path) -> str:
    import chardet

    # Rows of plain numbers say nothing about the encoding, and would drown a Chinese heading.
    lines = path.read_bytes().splitlines(keepends=True)
    telling = b"".join(line for line in lines if not line.isascii() or b"\0" in line)
    guess = chardet.detect(telling, include_encodings=ENCODINGS, prefer_superset=True)
    if (encoding := guess["encoding"]) is None:
        raise Unreadable("holds binary data, not text")
    return path.read_text(encoding=encoding)


def pdf_text(path: Path) -> str:
    import pypdf

    reader = pypdf.PdfReader(path)
    # A PDF that only restricts printing or editing opens with an empty password.
    if reader.is_encrypted and not reader.decrypt(""):
        raise Unreadable("is encrypted. Save a copy without the password")
    if len(reader.pages) > MAX_PAGES:
        raise Unreadable(f"is too large: the limit is {MAX_PAGES:,} pages")
    pages = [page.extract_text().strip() for page in reader.pages]
    if not any(pages):
        raise Unreadable("has no text in it. It is probably scanned, and needs OCR first")
    numbered = enumerate(pages, 1)
    return "\n\n".join(text or f"[page {n} has no text; it may be scanned]" for n, text in numbered)


def word_text(path: Path) -> str:
    import docx
    from docx.oxml.parser import parse_xml

    with path.open("rb") as file:
        if file.read(4) == _LEGACY_OFFICE:
            raise Unreadable("is encrypted, or an old .doc file. Save a plain .docx copy")
        if sum(part.file_size for part in zipfile.ZipFile(file).filelist) > MAX_UNPACKED_MB * 10**6:
            raise Unreadable(f"is too large: the limit is {MAX_UNPACKED_MB} MB when unpacked")
        document = docx.Document(file)
    sections = [_text_inside(document.element.body)]
    for link in document.part.rels.values():
        kind = link.reltype.rpartition("/")[2]
        if kind in ("header", "footer", "footnotes", "endnotes"):
            text = _text_inside(parse_xml(link.target_part.blob)).strip()
            sections += [f"[{kind}]\n{text}\n"] if text else []
    return "\n".join(sections).strip()


def _text_inside(element: Any) -> str:
    """Walk the XML, because `paragraph.text` omits tracked insertions and form fields."""
    name = element.tag.rpartition("}")[2] if isinstance(element.tag, str) else "comment"
    if name in ("pPr", "del", "moveFrom", "Fallback"):  # formatting, deleted or repeated text
        return ""
    if name == "t":
        return element.text or ""
    inside = "".join(map(_text_inside, element))
    if name == "r":
        if _setting(element, "rPr/{*}vanish") in ("true", "1", "on"):  # hidden text
            return ""
        is_raised = inside and _setting(element, "rPr/{*}vertAlign") == "superscript"
        return f"^{inside}" if is_raised else inside  # or a million would read as 106
    if name == "tc":
        merged = min(int(_setting(element, "tcPr/{*}gridSpan") or 1), _MOST_COLUMNS)
        return f"| {' '.join(inside.split())} " + "| " * (merged - 1)
    endings = {"p": "\n", "br": "\n", "tab": "\t", "tr": "|\n", "noBreakHyphen": "-"}
    return inside + endings.get(name, "")


def _setting(element: Any, path: str) -> str | None:
    """Word writes a setting as <name val="..."/>, and leaves val out for "true"."""
    found = element.find(f"{{*}}{path}")
    return None if found is None else str(next(iter(found.values()), "true"))


READERS: dict[str, Callable[[Path], str]] = {
    **dict.fromkeys([".txt", ".md", ".markdown", ".csv", ".tsv"], plain_text),
    ".pdf": pdf_text,
    ".docx": word_text,
}

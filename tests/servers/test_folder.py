import json
import sys
import zipfile
from pathlib import Path

import docx
import pytest
from helpers import ROOT, text_from, write
from mcp import MCPError
from sample_files import write_docx, write_pdf

import labkit
from labkit.connection.client import Connection
from labkit.connection.targets import resolve

TEXTS = {
    "bom.txt": ("風扇軸承過熱。\n請更換。", "utf-8-sig"),
    "UTF16.TXT": ("風扇軸承過熱。\n請更換。", "utf-16"),
    "會議 記錄.md": ("冷卻塔的風扇軸承過熱，請在下週更換。", "big5"),
    "sub/dir/gbk.csv": ("名称,数量\n风扇轴承,2\n地脚螺栓,12", "gbk"),
    "1252.txt": ("The café’s façade costs €20 – naïve.", "cp1252"),
    "numbers.csv": ("名稱,數量\n" + "1,2\n" * 99, "big5"),
    "late.txt": ("plain text\n" * 30_000 + "风扇轴承过热，请在下周更换。", "gbk"),
    "short.txt": ("Price: €20", "cp1252"),
    "pounds.csv": ("Item,Price\nTea,£2.50\nCoffee,£3.10", "cp1252"),
    "name.txt": ("Señor Lopez", "cp1252"),
    "wait...md": ("Привет, это тестовый файл с текстом.", "cp1251"),
    "empty.md": ("", "utf-8"),
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("files") / "my 文件"
    for name, (text, encoding) in TEXTS.items():
        write(root / name, text.replace("\n", "\r\n"), encoding)
    for name in ["../outside.txt", ".env", ".git/config.txt", "~$lock.docx"]:
        write(root / name, "SECRET")
    if sys.platform != "win32":
        (root / "out.txt").symlink_to(root.parent / "outside.txt")
        (root / "env.txt").symlink_to(root / ".env")
        (root / "up").symlink_to(root.parent)
    write_pdf(root / "Report.PDF", ["First page."], [], ["Third page."])
    write_pdf(root / "no-printing.pdf", ["Readable."], password="")
    write_pdf(root / "locked.pdf", ["SECRET"], password="x")
    write_pdf(root / "scan.pdf", [])
    write_pdf(root / "long.pdf", *[[]] * 1001)
    write_docx(root / "table.docx", "Before", [["a", "b"], ["一", "二"]], "After")
    write(root / "broken.pdf", "%PDF-1.4 and no more")
    write(root / "broken.docx", "not a zip")
    write(root / "sheet.xlsx", "")
    (root / "locked.docx").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(99))
    (root / "binary.txt").write_bytes(bytes(range(256)) * 9)
    (root / "large.txt").write_bytes(b"x" * 20_000_001)
    with zipfile.ZipFile(root / "bomb.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bomb:
        bomb.writestr("word/document.xml", bytes(100_000_001))
    return root


@pytest.fixture(scope="module")
async def files(root):
    async with Connection(resolve(["folder", root])) as client:
        yield client


async def read(files, doc_id):
    return await text_from(files, "read_doc_contents", doc_id=doc_id)


@pytest.mark.parametrize("name", TEXTS, ids=ascii)
async def test_text_as_people_save_it(files, name):
    assert await read(files, name) == TEXTS[name][0]


async def test_pdf_and_word(files):
    pages = (await read(files, "Report.PDF")).split("\n\n")
    assert pages == ["First page.", "[page 2 has no text; it may be scanned]", "Third page."]
    assert await read(files, "no-printing.pdf") == "Readable."
    assert await read(files, "table.docx") == "Before\n| a | b |\n| 一 | 二 |\nAfter"


async def test_what_word_shows_keeps_its_meaning(files, root):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Draft"
    paragraph = document.add_paragraph("10")
    paragraph.add_run("6").font.superscript = True
    paragraph.add_run(" SECRET").font.hidden = True
    paragraph.add_run(" litres").font.hidden = False
    first, second, third = document.add_table(1, 3).rows[0].cells
    first.merge(second).text, third.text = "AB", "C"
    document.save(root / "styled.docx")
    assert await read(files, "styled.docx") == "10^6 litres\n| AB | | C |\n\n[header]\nDraft"


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("scan.pdf", "scanned"),
        ("locked.pdf", "encrypted"),
        ("locked.docx", "encrypted"),
        ("broken.pdf", "damaged"),
        ("broken.docx", "damaged"),
        ("binary.txt", "binary"),
        ("large.txt", "limit is 20 MB"),
        ("long.pdf", "limit is 1,000 pages"),
        ("bomb.docx", "limit is 100 MB"),
        ("sheet.xlsx", "not of a kind"),
    ],
)
async def test_an_unreadable_file_names_the_cause(files, name, cause):
    assert cause in await read(files, name)
    with pytest.raises(MCPError, match=cause):
        await files.read_resource(f"docs://documents/{name}")


async def test_nothing_hidden_or_outside_is_served(files, root):
    listed = json.loads((await files.read_resource("docs://documents")).contents[0].text)
    assert set(TEXTS) <= set(listed)
    forbidden = ["../outside.txt", str(root.parent / "outside.txt"), "sub/../.env", ".env", "\0"]
    forbidden += [".git/config.txt", "out.txt", "env.txt", "up/outside.txt", "~$lock.docx"]
    for doc_id in forbidden:
        assert doc_id not in listed
        assert "There is no document" in await read(files, doc_id)


async def test_an_edit_stays_in_memory(files, root):
    file = write(root / "added later.md", "One. Two.")
    await labkit.Chat(files, allow="all").send("/format added later.md")
    assert await read(files, "added later.md") == "# Added later\n\n- One.\n- Two."
    assert file.read_bytes() == b"One. Two."


async def test_no_file_is_opened_until_it_is_asked_for(connect):
    for number in range(10_000):
        write(f"many/{number}.txt", "text")
    spy = write(
        "spy.py",
        "import sys\n"
        "sys.addaudithook(lambda event, args: event == 'open' and 'many' in str(args[0])"
        " and print(args[0], file=sys.stderr))\n"
        f"sys.path.insert(0, {str(ROOT / 'servers')!r})\nimport folder\nfolder.main()",
    )
    many = await connect([spy, "many"])
    listed = json.loads((await many.read_resource("docs://documents")).contents[0].text)
    assert (len(listed), many.stderr) == (10_000, "")
    assert await read(many, "77.txt") == "text"
    assert {Path(line).name for line in many.stderr.splitlines()} == {"77.txt"}


async def test_a_missing_folder(connect):
    with pytest.raises(labkit.ServerError, match="there is no folder"):
        await connect(["folder", "nowhere"])

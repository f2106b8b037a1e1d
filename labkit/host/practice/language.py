"""As much English and Chinese as the rules need: key words, sentences, quotes and file names."""

import re

_SYNONYMS = {
    "read": "read show open get fetch return content what say tell about look text compare "
    "summarize summarise summary describe explain 讀 读 看 什麼 什么 內容 内容 摘要 總結 总结",
    "edit": "edit replace replacing change update modify rename 改 換成 换成 替換 替换",
    "add": "add save create store append sum plus 新增 添加 記下 记下",
    "delete": "delete remove erase forget 刪除 删除",
    "list": "list all 列出",
    "search": "search find mention contain 搜尋 搜索 找",
    "count": "count many",
    "document": "document doc file 文件 檔案 档案",
    "note": "note 筆記 笔记",
    "time": "time now clock 時間 时间 幾點 几点",
    "weather": "weather forecast 天氣 天气",
}
_MEANING = {word: meaning for meaning, words in _SYNONYMS.items() for word in words.split()}
_FILLER = set(
    "a an and are as at be by can could did do does for from give how i in is it its me my of on "  # noqa: SIM905
    "one or our please s so that the their there this to us use was we were when where which who "
    "why will with would you your much have has".split()
)
ACTIONS = {"read", "edit", "add", "delete", "list", "search"}
CHANGES = {"edit", "add", "delete"}
VAGUE = {"read", "document"}

_HAN = "\u3400-\u9fff"
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_QUOTED = re.compile(r""""([^"]*)"|“([^”]*)”|「([^」]*)」|`([^`]*)`|(?<!\w)'([^']*)'(?!\w)""")
_EXTENSION = r"\.[A-Za-z][A-Za-z0-9]{1,4}(?![A-Za-z0-9])"
# Not straight after an @: a name that the host did not attach is not a document.
_FILE = re.compile(
    rf"(?<![@＠A-Za-z0-9_./-])(?:[A-Za-z0-9_][A-Za-z0-9_./-]*|[{_HAN}]+){_EXTENSION}"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n+")


def meanings(text: str) -> set[str]:
    """The key words of `text`, with synonyms made equal. Chinese counts in pairs of characters."""
    words = [word.lower() for word in _WORD.findall(text)]
    stems = [w[:-1] if len(w) > 3 and w.endswith("s") else w for w in words if w not in _FILLER]
    found = {_MEANING.get(stem, stem) for stem in stems}
    if not text.isascii():
        found |= {meaning for w, meaning in _MEANING.items() if not w.isascii() and w in text}
        found |= set(re.findall(f"(?=([{_HAN}]{{2}}))", text)) - _MEANING.keys()
    return found


def sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(text) if sentence.strip()]


def quotes(text: str) -> list[str]:
    """What stands in quotation marks, other than file names."""
    return [quote for quote in _all_quotes(text) if not _is_file(quote)]


def file_names(text: str) -> list[str]:
    quoted = [quote for quote in _all_quotes(text) if _is_file(quote)]
    return list(dict.fromkeys(quoted + _FILE.findall(_QUOTED.sub(" ", text))))


def bare(text: str) -> str:
    """`text` without its quotes and file names, which are values and not instructions."""
    return _FILE.sub(" ", _QUOTED.sub(" ", text))


def _all_quotes(text: str) -> list[str]:
    return [found[found.lastindex or 0] for found in _QUOTED.finditer(text)]


def _is_file(text: str) -> bool:
    return bool(re.search(rf"\S{_EXTENSION}\Z", text))

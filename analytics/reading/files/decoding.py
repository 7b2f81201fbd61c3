"""Turn a text file's bytes into UTF-8."""

import re

from ...errors import WaveAtlasError, quoted, setting

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# What Windows saves in: Western, Central European, Cyrillic, Greek, Turkish, Hebrew, Arabic, Baltic, Thai,
# Japanese, Chinese (simplified and traditional) and Korean.
_CODE_PAGES = (*(f"cp{number}" for number in range(1250, 1258)), "cp874", "cp932", "gb18030", "big5hkscs", "cp949")
_SAMPLE_BYTES = 1_000_000
_WORDS = re.compile(rb'[^,;\t\r\n"0-9]+')


def as_utf8(name: str, content: bytes, encoding: str = "") -> tuple[bytes, str]:
    """The text with no byte-order mark, and the code page if one had to be chosen for it."""
    if not encoding and content.isascii():
        return content, ""
    chosen = encoding or likeliest_encoding(content)
    try:
        text = content.decode(chosen)
    except LookupError:
        raise WaveAtlasError(
            f"{setting('encoding')} takes a name such as utf-8, cp1252 or cp1250, not {quoted(chosen)}."
        ) from None
    except UnicodeError as error:
        raise WaveAtlasError(
            f"{name} cannot be read as text in {chosen}. Save it as UTF-8, or say how it was saved with "
            f"{setting('encoding')}."
        ) from error
    is_a_guess = not encoding and chosen not in _UNICODE
    return text.removeprefix("\ufeff").encode(), chosen if is_a_guess else ""


def likeliest_encoding(content: bytes) -> str:
    """A table is mostly numbers and repeats, which say nothing of its language, so only its words are judged."""
    import chardet  # Most files are plain ASCII, and need not wait for it.

    first_accent = re.search(rb"[\x80-\xff]", content)
    start = content.rfind(b"\n", 0, first_accent.start() if first_accent else 0) + 1
    end = content.find(b"\n", start + _SAMPLE_BYTES)
    header = content[: content.find(b"\n", 0, start) + 1]
    words = dict.fromkeys(_WORDS.findall(header + content[start : end if end > 0 else None]))
    found = chardet.detect(b" ".join(words), include_encodings=(*_UNICODE, *_CODE_PAGES), compat_names=False)
    return found["encoding"] or "utf-8"

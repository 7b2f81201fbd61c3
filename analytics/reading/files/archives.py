"""Zip archives, which workbooks are too."""

import io
import zipfile

from . import limits


def open_zip(name: str, content: bytes) -> zipfile.ZipFile:
    """The archive, if all of it fits the limit. No member unpacks to more than the size that it declares."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    limits.check_bytes(name, sum(member.file_size for member in archive.infolist()))
    return archive

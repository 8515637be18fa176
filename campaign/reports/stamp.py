"""The mark by which a file is known to be a report that we wrote, and untouched since."""

import re
from hashlib import sha256

_STAMP = re.compile(rb"(?:<!-- |%)campaign report ([0-9a-f]{16})(?: -->)?\r?\n?")
# The first release wrote no stamp. Its pages are known by what its base template put in them.
_FIRST_RELEASE = (b'<div class="running-view">', b'url("data:font/woff2;base64,')


def stamped(content: bytes, is_pdf: bool) -> bytes:
    """With a comment that holds its digest. A PDF's goes where it moves no object."""
    digest = _digest(content)
    if not is_pdf:
        return content + b"<!-- campaign report %b -->\n" % digest
    body, keyword, end = content.rpartition(b"startxref")
    return body + b"%%campaign report %b\n" % digest + keyword + end


def is_report(content: bytes) -> bool:
    """Even if someone has edited it since."""
    return bool(_STAMP.search(content)) or all(it in content for it in _FIRST_RELEASE)


def is_untouched_report(content: bytes) -> bool:
    found = list(_STAMP.finditer(content))
    if not found:
        return False
    stamp = found[-1]
    return stamp[1] == _digest(content[: stamp.start()] + content[stamp.end() :])


def _digest(content: bytes) -> bytes:
    return sha256(content).hexdigest()[:16].encode()

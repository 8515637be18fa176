"""For tests that need a POSIX system: a real terminal, a link, a signal."""

import sys

import pytest

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX system")

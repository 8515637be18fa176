"""A campaign manager for Savage Worlds mass battles.

The command line is the public interface; every module here is internal.
"""

__version__ = "1.1.0"

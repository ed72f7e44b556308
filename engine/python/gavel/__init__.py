"""A verified point, a proof that there is none, or an honest "unknown"."""

from gavel._core import *  # noqa: F403
from gavel._core import version

__version__ = version()

"""Named checks for plugins, steps and profiles, and the images that they are tried on. See docs/plugins.md."""

from hwr.testing import strategies
from hwr.testing.search import CheckFailed
from hwr.testing.suite import Check, checks_for, plugin_tests

__all__ = ["Check", "CheckFailed", "checks_for", "plugin_tests", "strategies"]

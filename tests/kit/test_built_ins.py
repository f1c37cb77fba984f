import pytest

from hwr.hooks import plugins
from hwr.testing import checks_for

BUILT_IN = [plugin.name for plugin in plugins.installed().values() if plugin.entry.dist.name == "hwr"]


@pytest.mark.parametrize("plugin", BUILT_IN)
def test_a_built_in_plugin_passes(plugin, subtests):
    for check in checks_for(plugin, examples=3):
        with subtests.test(str(check)):
            assert not check.skipped
            check.run()

#!/bin/sh
# Installs hwr and the Thai plugin in a clean environment, checks the plugin, and reads with it.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
python3 -m venv venv
venv/bin/pip install --quiet "$root" "$root/examples/hwr-thai"
venv/bin/hwr check thai
venv/bin/hwr run --profile thai "$root/examples/hwr-thai/hwr_thai/sample.png" | tee reading.txt
grep -qx 'เย็นวันศุกร์ เราไปเดินเล่นที่ริมแม่น้ำ' reading.txt

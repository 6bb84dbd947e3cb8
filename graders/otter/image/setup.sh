#!/usr/bin/env bash
# Installs Python 3.15 and the pinned libraries. Ubuntu 22.04's own Python is 3.10, which cannot
# read all that students write. It goes under /opt, where any user can read it.
set -euo pipefail
export DEBIAN_FRONTEND=noninteractive

wrong_base() {
  echo "This autograder needs a base image of Ubuntu 22.04 or Debian 12, or a later one." >&2
  exit 1
}

command -v apt-get >/dev/null || wrong_base
apt-get update
apt-get install -y --no-install-recommends ca-certificates libseccomp2 python3-venv
python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))' || wrong_base
work=$(mktemp -d)
python3 -m venv "$work/venv"
"$work/venv/bin/pip" install --no-cache-dir py-rattler==0.30.2
XDG_CACHE_HOME=$work "$work/venv/bin/python" - <<'PYTHON'
import asyncio
import os

from rattler import VirtualPackage, install, solve


async def main():
    wanted = ["python 3.15.*", "pip"]
    found = await solve(["conda-forge"], wanted, virtual_packages=VirtualPackage.detect())
    await install(found, target_prefix="/opt/python", show_progress=False)


asyncio.run(main())
os._exit(0)  # rattler's threads may outlive the interpreter
PYTHON
rm -rf "$work"

/opt/python/bin/python -m pip install --no-cache-dir -r /autograder/source/requirements.txt
/opt/python/bin/python -m compileall -qq -j 0 /opt/python/lib/python3.15 || true

#!/usr/bin/env bash
# Gradescope runs this once, to build the image. Nothing is downloaded after it.
set -euo pipefail
cd "$(dirname "$0")"
[ -d kit ] || cd /autograder/source

export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install --yes --no-install-recommends python3 python3-venv libseccomp2

python3 -c 'import sys; sys.exit(sys.version_info < (3, 10) and "Choose Ubuntu 22.04 or later.")'
python3 -m venv venv
venv/bin/python -m pip install --no-cache-dir --requirement requirements.txt

# A broken test, or a sandbox that cannot start, should fail the build and not a student.
PYTHONPATH=kit venv/bin/python -m autograder.platforms.gradescope.rehearse course

# shellcheck shell=bash
# What the scripts beside this one share. Each of them can be run alone, from any folder.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Nothing is built twice here, and one unit to a crate is optimised once where several are optimised twice.
export CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_CODEGEN_UNITS=1
# Mesa need not look for a desktop.
export NODEVICE_SELECT=1

# Installs whichever of these Debian packages are missing.
need_packages() {
  if ! dpkg -s "$@" >/dev/null 2>&1; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
  fi
}

need_node_tools() {
  npm ci --silent
}

# Enters a virtual environment that has the Python tools.
need_python_tools() {
  python3 -m venv target/ci-python
  # shellcheck disable=SC1091
  source target/ci-python/bin/activate
  pip install -q 'ruff==0.14.*' 'mypy==1.18.*' maturin pytest numpy 'dask[distributed]' tqdm types-tqdm \
    nbclient ipykernel matplotlib
}

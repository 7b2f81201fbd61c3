#!/usr/bin/env bash
# Install the committed code from a wheel and from a git URL, and use it outside the checkout.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; rm -rf "$scratch"' EXIT
cd "$scratch"
export WAVEATLAS_HOME="$scratch/home"

try_it() {
    env/bin/waveatlas analyze --preset rios2021 --output result.csv
    grep -q '^1,.*,ESP,Spain,ok' result.csv
    env/bin/waveatlas serve --port 0 2>server.log &
    server=$!
    for _ in $(seq 120); do
        address=$(grep -o 'http://[0-9.:]*' server.log) && break
        sleep 0.5
    done
    env/bin/python - "$address" <<'PYTHON'
import importlib.util, sys, urllib.request

for path in ("healthz", "tree", "assets/state.js", "assets/method.md", "assets/us_states.json", "timeline.json"):
    urllib.request.urlopen(f"{sys.argv[1]}/{path}", timeout=60)
assert not any(map(importlib.util.find_spec, ("analytics", "components", "assets")))
PYTHON
    kill "$server" && wait "$server"
    server=
}

git clone --quiet "$checkout" source
"$checkout/.venv/bin/python" -m build --outdir dist source >build.log 2>&1 || { cat build.log; exit 1; }
python3 -m venv env
env/bin/pip install --quiet --constraint source/constraints.txt dist/*.whl
try_it
env/bin/pip install --quiet --force-reinstall --no-deps "git+file://$checkout"
try_it
echo "The wheel and the git URL both install and run."

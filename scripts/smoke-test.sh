#!/usr/bin/env bash
# Unpacks one archive, and checks that its executable starts and gives the example fleet's known answers.
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
tar -xz -C "$folder" <"$1"
plugin=$(echo "$folder"/kubectl-capi_scaledown*)
cd "$(dirname "$0")/.."

if [[ $OSTYPE == darwin* ]]; then codesign --verify --strict "$plugin"; fi
"$plugin" version
"$plugin" explain md/prod-web -f examples/fleet.yaml --now 2026-06-01T12:00:00Z --expect prod-web-7kq4p-pvk3s
"$plugin" diff -f examples/change.yaml --base examples/fleet.yaml --expect prod-web-7kq4p-pvk3s

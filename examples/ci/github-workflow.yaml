# Comments on each pull request with the Machines that it would delete or replace, and fails if it would delete any.
# Save it as .github/workflows/machines.yaml. It needs:
#   - the variable CAPI_SCALEDOWN_URL, the address of the plugin's linux-amd64 archive;
#   - the secret KUBECONFIG, for a user with the rules of examples/reader-role.yaml.
name: Machines

on:
  pull_request:
    paths: ['clusters/prod/**']

permissions:
  contents: read
  pull-requests: write

jobs:
  diff:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: {path: new, persist-credentials: false}
      - uses: actions/checkout@v4
        with: {path: old, persist-credentials: false, ref: '${{ github.event.pull_request.base.sha }}'}
      - name: Install the plugin
        run: curl --fail --silent --show-error --location "$URL" | sudo tar -xz -C /usr/local/bin kubectl-capi_scaledown
        env:
          URL: ${{ vars.CAPI_SCALEDOWN_URL }}
      - name: Check the change
        run: |
          printf '%s' "$CONFIG" > "$RUNNER_TEMP/kubeconfig"
          kubectl capi-scaledown diff -k new/clusters/prod --previous old/clusters/prod \
            --kubeconfig "$RUNNER_TEMP/kubeconfig" --server-side --field-manager kustomize-controller \
            --fail-on deletes -o markdown > comment.md
        env:
          CONFIG: ${{ secrets.KUBECONFIG }}
      - name: Comment, also if the check failed
        if: ${{ !cancelled() }}
        run: |
          test -s comment.md || echo 'The change could not be checked. See the log of the job.' > comment.md
          gh pr comment "$NUMBER" --repo "$GITHUB_REPOSITORY" --body-file comment.md --edit-last --create-if-none
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}

# Comments on each pull request with the Machines that it would delete or replace, and fails if it would delete any.
# Save it as .github/workflows/machines.yaml. It needs:
#   - the variable CAPI_SCALEDOWN_URL, the address of the plugin's linux-amd64 archive;
#   - the secret KUBECONFIG, for a user with the rules of examples/ci/role.yaml.
name: Machines

on:
  pull_request:

permissions:
  contents: read
  pull-requests: write

jobs:
  diff:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        # This checks out the merge of the pull request, whose first parent is the base.
        with: {fetch-depth: 2, persist-credentials: false}
      - name: Install the plugin
        run: curl --fail --silent --show-error --location "$URL" | sudo tar -xz -C /usr/local/bin kubectl-capi_scaledown
        env:
          URL: ${{ vars.CAPI_SCALEDOWN_URL }}
      - name: Check the change
        run: |
          printf '%s' "$CONFIG" > "$RUNNER_TEMP/kubeconfig"
          kubectl capi-scaledown diff -k clusters/prod --since HEAD^ \
            --kubeconfig "$RUNNER_TEMP/kubeconfig" --fail-on deletes -o markdown > comment.md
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

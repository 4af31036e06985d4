# Comments on each merge request with the Machines that it would delete or replace, and fails if it would delete any.
# Add it to .gitlab-ci.yml. It needs these variables:
#   - TOOLS_IMAGE, a glibc-based image with kubectl, git and curl;
#   - CAPI_SCALEDOWN_URL, the address of the plugin's linux-amd64 archive;
#   - KUBECONFIG, of the type File, for a user with the rules of examples/ci/role.yaml;
#   - COMMENT_TOKEN, a project access token with the api scope.
machines:
  image: $TOOLS_IMAGE
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: '0'
  before_script:
    - curl --fail --silent --show-error --location "$CAPI_SCALEDOWN_URL" | tar -xz -C /usr/local/bin kubectl-capi_scaledown
  script:
    - >
      kubectl capi-scaledown diff -k clusters/prod --since "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
      --fail-on deletes -o markdown > comment.md
  after_script:
    - test -s comment.md || echo 'The change could not be checked. See the log of the job.' > comment.md
    - >
      curl --fail --silent --show-error --output /dev/null --header "PRIVATE-TOKEN: $COMMENT_TOKEN" --data-urlencode body@comment.md
      "$CI_API_V4_URL/projects/$CI_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes"

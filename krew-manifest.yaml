# Written by npm run package.
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: capi-scaledown
spec:
  version: v0.1.0
  shortDescription: Predict and steer Cluster API scale-downs
  description: |
    A kubectl plugin that tells which Cluster API Machines a scale-down deletes, and why.
    It marks the ones you choose, and removes exactly those or refuses.
  caveats: |
    For Tab completion, run: kubectl capi-scaledown completion
  platforms:
    - selector:
        matchLabels:
          os: linux
          arch: amd64
      uri: kubectl-capi-scaledown-v0.1.0-linux-amd64.tar.gz
      sha256: 608d4c60c0702c073dc69239a5bb4563fe5be55204355d4bbec3531d309d1797
      bin: kubectl-capi_scaledown
    - selector:
        matchLabels:
          os: linux
          arch: arm64
      uri: kubectl-capi-scaledown-v0.1.0-linux-arm64.tar.gz
      sha256: 3f045fc489c090c143d4c9f50f7dfb80e11a4ab24bf6c878e82d1232b10e5671
      bin: kubectl-capi_scaledown
    - selector:
        matchLabels:
          os: darwin
          arch: amd64
      uri: kubectl-capi-scaledown-v0.1.0-darwin-amd64.tar.gz
      sha256: 01171f87e641517440c5f09880cf8c464660ef2210a7462f52710170226b6969
      bin: kubectl-capi_scaledown
    - selector:
        matchLabels:
          os: darwin
          arch: arm64
      uri: kubectl-capi-scaledown-v0.1.0-darwin-arm64.tar.gz
      sha256: 80f7aa80f1fefba14293946d88a5e50c50a2d8f510e1c235327550a05745cd83
      bin: kubectl-capi_scaledown
    - selector:
        matchLabels:
          os: windows
          arch: amd64
      uri: kubectl-capi-scaledown-v0.1.0-windows-amd64.tar.gz
      sha256: d052806f8e65f34a60d5d67c7db94b6ef89105be0aa1b76496edff1b92b9fe1a
      bin: kubectl-capi_scaledown.exe

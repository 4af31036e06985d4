# Written by npm run package.
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: capi-scaledown
spec:
  version: v0.1.0
  shortDescription: Predict and steer Cluster API scale-downs
  description: |
    A kubectl plugin that tells which Cluster API Machines a scale-down or a commit deletes, and why.
    It marks the ones you choose, and removes exactly those or refuses.
  caveats: |
    For Tab completion, run: kubectl capi-scaledown completion
  platforms:
    - selector:
        matchLabels:
          os: linux
          arch: amd64
      uri: kubectl-capi-scaledown-v0.1.0-linux-amd64.tar.gz
      sha256: 1fcfabd9ba6239b8ba4e8ae286051198e45d7203367c218e75b6e9f505c88757
      bin: kubectl-capi_scaledown
    - selector:
        matchLabels:
          os: linux
          arch: arm64
      uri: kubectl-capi-scaledown-v0.1.0-linux-arm64.tar.gz
      sha256: b1f6a94f265151ea1b494aef61ff961f22f0b2d4fef142543c033cad14d3b6a1
      bin: kubectl-capi_scaledown
    - selector:
        matchLabels:
          os: darwin
          arch: amd64
      uri: kubectl-capi-scaledown-v0.1.0-darwin-amd64.tar.gz
      sha256: 6645a7297ff538cf14346555a2230d93c81848be14cda75eebe973b7db2039b7
      bin: kubectl-capi_scaledown
    - selector:
        matchLabels:
          os: darwin
          arch: arm64
      uri: kubectl-capi-scaledown-v0.1.0-darwin-arm64.tar.gz
      sha256: 1a419473085d8659bf8a8584262e22e5131987dcd7c0a06c90193f5eaa100814
      bin: kubectl-capi_scaledown
    - selector:
        matchLabels:
          os: windows
          arch: amd64
      uri: kubectl-capi-scaledown-v0.1.0-windows-amd64.tar.gz
      sha256: b65f5abd1bf843d83848a5007cedab19a8e156e15d5a9fb51e764e38416449c3
      bin: kubectl-capi_scaledown.exe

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
      sha256: fa130b5b23bd59f7d8995374581aae413dfc4a599c3ae1b9337174dd0ebe0389
      bin: kubectl-capi_scaledown
    - selector:
        matchLabels:
          os: linux
          arch: arm64
      uri: kubectl-capi-scaledown-v0.1.0-linux-arm64.tar.gz
      sha256: d91a6f5490bbe4f1bdda42b9832880135ee50ff4a85b08ac4ab340147b75c7c5
      bin: kubectl-capi_scaledown
    - selector:
        matchLabels:
          os: darwin
          arch: amd64
      uri: kubectl-capi-scaledown-v0.1.0-darwin-amd64.tar.gz
      sha256: 1ea5ada7e651c5a37f8e2d38d6c27886ed0890df4d4a542cb3a3e9c2c5c4b89e
      bin: kubectl-capi_scaledown
    - selector:
        matchLabels:
          os: darwin
          arch: arm64
      uri: kubectl-capi-scaledown-v0.1.0-darwin-arm64.tar.gz
      sha256: c61ece700cb197f1d3918073a3c0f9d4cc53fe9ba016d7cf0ec1d0beb87b5477
      bin: kubectl-capi_scaledown
    - selector:
        matchLabels:
          os: windows
          arch: amd64
      uri: kubectl-capi-scaledown-v0.1.0-windows-amd64.tar.gz
      sha256: 7d89d599bd230f7f180256eaf178855100fc8af38a199cfe4f361c0b49ff9e0c
      bin: kubectl-capi_scaledown.exe

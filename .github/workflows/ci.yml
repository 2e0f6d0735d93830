name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    # This image has a Chromium of its own, so .ci/run does not install Ubuntu's. That one is a
    # snap, which cannot read the tests' files in /tmp.
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    env:
      # A fixed version, since each new clippy brings new warnings.
      RUST_VERSION: "1.95.0"
    steps:
      - uses: actions/checkout@v4
        with:
          # `cargo install --git` fetches from this clone, so it must not be shallow.
          fetch-depth: 0
          persist-credentials: false

      - name: Install Rust
        run: |
          rustup toolchain install "$RUST_VERSION" --profile minimal --component rustfmt,clippy
          rustup default "$RUST_VERSION"

      - name: Allow user namespaces
        # AppArmor denies them to ordinary users on Ubuntu 24.04, and the sandbox is tested as one.
        run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0

      - name: Give root its own checkout and Rust
        # The tests need root to start Slurm and to change user. Inside a user namespace, root
        # cannot enter the runner's home.
        run: |
          sudo cp -rT "$GITHUB_WORKSPACE" /root/hardcase
          sudo cp -rT "$HOME/.rustup" /root/.rustup
          sudo cp -rT "$HOME/.cargo" /root/.cargo

      - name: Run the checks
        run: >-
          sudo env --ignore-environment HOME=/root LANG=C.UTF-8
          PATH=/root/.cargo/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
          /root/hardcase/.ci/run

  dependencies:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: EmbarkStudios/cargo-deny-action@v2
        with:
          command: check

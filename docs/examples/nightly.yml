# A nightly run on GitHub Actions. Copy it to .github/workflows/ of a repository with culprit's source.
name: Nightly triage

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Two runs must not save different histories.
concurrency: nightly-triage

env:
  MASTER: https://lab.llvm.org/buildbot/
  TAG: amdgpu

jobs:
  triage:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 350
    steps:
      - name: Install git, which the checkouts need
        run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates mold zstd
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Build culprit
        run: scripts/set-up
      - name: Clone llvm-project
        run: git clone --filter=blob:none --no-checkout https://github.com/llvm/llvm-project.git
      # 'state' has the history, which --db puts there, and the compiler cache. Bisections resume
      # from the journals.
      - uses: actions/cache/restore@v4
        with:
          path: |
            state
            work/workspaces-v1/*/journal.jsonl
          key: culprit-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: culprit-
      - name: Sweep and bisect
        run: >-
          CCACHE_DIR="$PWD/state/ccache" build/bin/culprit nightly --buildbot "$MASTER" --tag "$TAG"
          --repo llvm-project --db state/history.db --work-dir work --out report
          --bisect-budget 270 --fail-on new
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: |
            state
            work/workspaces-v1/*/journal.jsonl
          key: culprit-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: report

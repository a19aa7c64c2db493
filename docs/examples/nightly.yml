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
    outputs:
      restored: ${{ steps.restore.outcome }}
      kept: ${{ steps.restore.outputs.kept }}
    steps:
      - name: Install git, which the checkouts need
        run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates mold zstd
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          fetch-depth: 0
      - name: Build culprit
        run: scripts/set-up
      - name: Clone llvm-project
        run: git clone --filter=blob:none --no-checkout https://github.com/llvm/llvm-project.git
      # The compiler cache in 'state' and the journals only save time, so GitHub may drop them.
      - uses: actions/cache/restore@v4
        with:
          path: |
            state
            work/workspaces-v1/*/journal.jsonl
          key: culprit-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: culprit-
      - name: Restore the history from its branch
        id: restore
        run: |
          git config --global --add safe.directory "$PWD"
          kept=$(git for-each-ref --format='%(objectname)' refs/remotes/origin/culprit-history)
          echo "kept=$kept" >> "$GITHUB_OUTPUT"
          mkdir -p state
          if [ -n "$kept" ]; then
            git cat-file blob "$kept:history.tar.gz" > history.tar.gz
            rm -f state/history.db*
            tar -xzf history.tar.gz -C state --no-same-owner
          fi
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
          overwrite: true
      - uses: actions/upload-artifact@v4
        if: always() && steps.restore.outcome == 'success'
        with:
          name: history
          path: state/history.db*
          overwrite: true

  # A job of its own, so that the code which is bisected never runs beside a token that may write.
  keep:
    needs: triage
    if: always() && needs.triage.outputs.restored == 'success'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: history
          path: state
      - name: Save the history to its branch
        env:
          KEPT: ${{ needs.triage.outputs.kept }}
        run: |
          test -s state/history.db
          tar -czf history.tar.gz -C state .
          git switch --orphan culprit-history
          git add --force history.tar.gz
          git -c user.name=culprit -c user.email=culprit@localhost commit -m "Keep the history"
          git push --force-with-lease="culprit-history:$KEPT" origin culprit-history

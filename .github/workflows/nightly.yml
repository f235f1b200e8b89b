name: nightly
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      accept:
        description: Accept an intended change, and make this night the baseline (run it on the default branch)
        type: boolean
        default: false
permissions:
  contents: read
jobs:
  nightly:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5 # caches modules and the build
        with:
          go-version-file: go.mod
      - name: Restore the last night that passed
        uses: actions/cache@v4 # and saves this one, if it passes
        with:
          path: nightly/last-passed
          key: nightly-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: nightly-
      - name: Make room for the link to it
        run: if [ -d nightly/last-passed ]; then mv nightly/last-passed nightly/before && ln -s before nightly/last-passed; fi
      - run: make nightly
        env:
          NIGHTLY_ACCEPT: ${{ inputs.accept }}
      - name: Keep this night for the next
        run: rm nightly/last-passed && cp -RL nightly/latest nightly/last-passed
      - name: Show the summary
        if: always()
        run: cat nightly/latest/summary.md >> "$GITHUB_STEP_SUMMARY"
      - name: Publish the reports
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: reports
          path: nightly/2*/
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: make fuzz-guided
      - name: Publish the input that failed
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: fuzz-inputs
          path: "**/testdata/fuzz/"

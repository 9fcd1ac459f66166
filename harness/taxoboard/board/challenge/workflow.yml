# Checks entries that arrive as pull requests, and publishes the leaderboard when one is merged.
# `taxoboard workflow` writes this file anew, with the copy of Taxoboard in tool/ that it installs.
#
# In the repository's settings:
#   Pages    set the source to "GitHub Actions"
#   Secrets  TAXOBOARD_KEY: the contents of private/key, if the labels are hidden
#
# Before you merge, see under "Files changed" that the request touches one folder of submissions/ alone.
name: Taxoboard

on:
  pull_request:
  push:
  workflow_dispatch:

permissions:
  contents: read
  pull-requests: read

jobs:
  check:
    # A fork's run gets no secret and no variable, and the fork can edit this job. So its verdict is only
    # advice: publishing judges every entry again.
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.base_ref }}
          fetch-depth: 0
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - name: Install Taxoboard
        run: pip install tool/taxoboard-*.whl
      - name: Check the entry
        env:
          GITHUB_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          taxoboard accept > /dev/null
          git fetch origin "refs/pull/$NUMBER/head"
          taxoboard check --entry FETCH_HEAD

  publish:
    if: github.event_name != 'pull_request' && github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
    runs-on: ubuntu-latest
    timeout-minutes: 30
    concurrency: pages
    permissions:
      contents: write
      id-token: write
      pages: write
      pull-requests: read
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
        with:
          # The branch as it is now, with what an earlier run recorded.
          ref: ${{ github.event.repository.default_branch }}
          fetch-depth: 0
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - name: Install Taxoboard
        run: pip install tool/taxoboard-*.whl
      - name: Record the new entries
        # The time that counts is the merge's, as GitHub has it. So if the branch is protected, or has moved
        # on, nothing is lost with the push: the next run makes the same record again.
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: |
          taxoboard accept
          if [ -n "$(git status --porcelain -- attempts)" ]; then
            git config user.name "github-actions[bot]"
            git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
            git add -- attempts
            git commit --message "Record the new entries"
            git push || echo "::notice::The record was not pushed. Run taxoboard accept in your clone before you grade."
          fi
      - name: Build the site
        env:
          TAXOBOARD_KEY: ${{ secrets.TAXOBOARD_KEY }}
        run: taxoboard build
      - uses: actions/upload-pages-artifact@v5
        with:
          path: reports/site
      - id: deploy
        uses: actions/deploy-pages@v5

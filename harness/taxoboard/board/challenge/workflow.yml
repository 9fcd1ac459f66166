# Checks entries that arrive as pull requests, and publishes the leaderboard when one is merged.
#
# In the repository's settings:
#   Pages      set the source to "GitHub Actions"
#   Variables  TAXOBOARD_SOURCE: what `pip install` is given, such as Taxoboard's git URL with a commit
#   Secrets    TAXOBOARD_KEY: the contents of private/key, if the labels are hidden
name: Taxoboard

on:
  # Unlike pull_request, this runs the base branch's copy of this file, which an entrant cannot edit.
  pull_request_target:
  push:
  workflow_dispatch:

permissions:
  contents: read

env:
  TAXOBOARD_SOURCE: ${{ vars.TAXOBOARD_SOURCE }}

jobs:
  check:
    # It is given no secret, and the entrant's commit is only fetched and read: never checked out or run.
    if: github.event_name == 'pull_request_target'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install Taxoboard
        run: pip install "${TAXOBOARD_SOURCE:?Set the repository variable TAXOBOARD_SOURCE}"
      - name: Check the entry
        env:
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          git fetch origin "refs/pull/$NUMBER/head"
          taxoboard check --entry FETCH_HEAD

  publish:
    if: github.event_name != 'pull_request_target' && github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
    runs-on: ubuntu-latest
    timeout-minutes: 30
    concurrency: pages
    permissions:
      contents: read
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install Taxoboard
        run: pip install "${TAXOBOARD_SOURCE:?Set the repository variable TAXOBOARD_SOURCE}"
      - name: Build the site
        env:
          TAXOBOARD_KEY: ${{ secrets.TAXOBOARD_KEY }}
        run: taxoboard build
      - uses: actions/upload-pages-artifact@v4
        with:
          path: reports/site
      - id: deploy
        uses: actions/deploy-pages@v4

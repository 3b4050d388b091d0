# Publishes a Pipwise site on GitHub Pages, with any rule files in the folder rules/. docs/site.md says how to use it.
name: Publish the site

on:
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency:
  group: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # In a repository of your own, replace the dot with git+ and the address of Pipwise's.
      - run: python -m pip install .
      - run: |
          shopt -s nullglob
          python -m pipwise site public rules/*.py
        shell: bash
      - uses: actions/upload-pages-artifact@v3
        with:
          path: public
      - id: deploy
        uses: actions/deploy-pages@v4

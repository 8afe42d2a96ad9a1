name: site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      # Without the simulator's packages, the lessons would be published with no replays.
      - run: sudo ./run_all.sh install-tools
      - run: ./run_all.sh site --out build/site
      - name: Add the notebooks, with this repository's address in their first cell
        run: |
          mkdir build/site/notebooks
          git ls-files -z '*.ipynb' | xargs -0 cp -t build/site/notebooks
          sed -i "s|\(REPOSITORY_URL = \\\\\"\)|\1$GITHUB_SERVER_URL/$GITHUB_REPOSITORY|" build/site/notebooks/*
      - uses: actions/upload-pages-artifact@v4
        with:
          path: build/site

  deploy:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4

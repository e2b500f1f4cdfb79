# Tries what other people have released since the pins were set. It gates no commit.
name: Latest

on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

env:
  TURBO_TELEMETRY_DISABLED: "1"

jobs:
  install:
    strategy:
      fail-fast: false
      matrix:
        manager: [npm@10, npm@11, npm@12, pnpm@latest]
        source: [tarball, git]
        include:
          - { manager: npm@latest, source: scoped }
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm install --global ${{ matrix.manager }}
      - run: npm run tarball
      - run: node scripts/check-install.js ${{ matrix.source }} --latest ${{ startsWith(matrix.manager, 'pnpm') && '--pnpm' || '' }}

  python:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: npm ci
      - run: sed 's/==.*//' examples/python/requirements.txt | xargs pip install
      - run: GAUNTLET_TEST_PYTHON=$(command -v python) npx vitest run examples/python

name: Windows, macOS and Linux

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  start:
    name: ${{ matrix.system }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: windows-latest, python: "3.11" }
          - { system: windows-latest, python: "3.14" }
          - { system: macos-latest, python: "3.9" } # as on a new Mac, so uv has to get another
          - { system: macos-15-intel, python: "3.13" }
          - { system: ubuntu-latest, python: "3.14" }
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Name the browser that the runner has
        run: |
          case $RUNNER_OS in
            Windows) chrome='C:\Program Files\Google\Chrome\Application\chrome.exe' ;;
            macOS) chrome='/Applications/Google Chrome.app/Contents/MacOS/Google Chrome' ;;
            *) chrome=$(command -v google-chrome) ;;
          esac
          echo "CLUSTERLAB_BROWSER=$chrome" >> "$GITHUB_ENV"
      - name: Start a clone and an edition from nothing, and use them in the browser
        run: python start.py test -n 0 tests/browser/installing.py
      - name: Run the tests
        env:
          CI: "" # grading's sandbox and some fonts are missing here, so their tests may skip
        run: python start.py test

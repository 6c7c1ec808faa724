name: Test and build

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
    inputs:
      live:
        description: Make one real edit through each provider whose key is among the secrets. This spends tokens.
        type: boolean
        default: false

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - run: npm run format:check
      - run: npm run lint
      - run: npm run typecheck

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      # The sandbox's tests need user namespaces, and overlays, which came with bubblewrap 0.11. Ubuntu 24.04 has 0.9.
      - name: Set up the sandbox, the shells and a display
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y zsh vim xvfb socat meson libcap-dev
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          cd "$RUNNER_TEMP"
          git clone --depth 1 --branch v0.11.0 https://github.com/containers/bubblewrap
          meson setup build bubblewrap -Dtests=false -Dman=disabled
          meson compile -C build
          sudo install build/bwrap /usr/local/bin/
          echo 'ON_A_DISPLAY=xvfb-run -a' >> "$GITHUB_ENV"
      - run: npm ci
      - name: Download Electron, so that the desktop spec is not skipped
        run: npx install-electron
      - name: Test
        run: ${{ env.ON_A_DISPLAY }} npm test
      - name: Test both global installs
        if: ${{ !cancelled() }}
        run: npm run test:install
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: failures-${{ matrix.os }}
          path: test-results

  # On Ubuntu nothing is set up here, so this shows that the package brings all that it needs.
  installer:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, arch: x64 }
          - { os: macos-latest, arch: arm64 }
          - { os: windows-latest, arch: x64 }
          - { os: windows-11-arm, arch: x64 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          architecture: ${{ matrix.arch }}
          cache: npm
      - run: npm ci
      - name: Build the installer
        run: npm run dist
        env:
          # The signature is ad hoc, so a pull request has no certificate to get at.
          CSC_FOR_PULL_REQUEST: 'true'
      - name: Install the .deb
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y xvfb ./dist/*.deb
          echo 'STET_TEST_INSTALLED=/usr/bin/stet' >> "$GITHUB_ENV"
          echo 'ON_A_DISPLAY=xvfb-run -a' >> "$GITHUB_ENV"
      - name: Install the .dmg
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/*.dmg -mountpoint "$RUNNER_TEMP/image"
          ditto "$RUNNER_TEMP/image/Stet.app" /Applications/Stet.app
          codesign --verify --deep --strict /Applications/Stet.app
          ln -s /Applications/Stet.app/Contents/Resources/bin/stet "$RUNNER_TEMP/stet"
          echo "STET_TEST_INSTALLED=$RUNNER_TEMP/stet" >> "$GITHUB_ENV"
      - name: Install the .exe, and find its command on PATH
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Start-Process (Get-Item dist/*.exe).FullName -ArgumentList '/S', '/currentuser' -Wait
          $env:Path = [Environment]::GetEnvironmentVariable('Path', 'User')
          Add-Content $env:GITHUB_ENV "STET_TEST_INSTALLED=$((Get-Command stet.cmd).Source)"
      - name: Use what was installed
        run: ${{ env.ON_A_DISPLAY }} npm run test:install -- installer.install.ts
      - uses: actions/upload-artifact@v4
        if: matrix.os != 'windows-11-arm'
        with:
          name: stet-${{ runner.os }}
          if-no-files-found: error
          path: |
            dist/*.deb
            dist/*.dmg
            dist/*.exe

  live:
    if: inputs.live
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - run: npm run test:live
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          ANTHROPIC_MODEL: ${{ vars.ANTHROPIC_MODEL }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          OPENAI_MODEL: ${{ vars.OPENAI_MODEL }}
          GEMINI_API_KEY: ${{ secrets.GEMINI_API_KEY }}
          GEMINI_MODEL: ${{ vars.GEMINI_MODEL }}
          OPENROUTER_API_KEY: ${{ secrets.OPENROUTER_API_KEY }}
          OPENROUTER_MODEL: ${{ vars.OPENROUTER_MODEL }}

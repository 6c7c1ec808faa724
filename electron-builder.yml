appId: dev.stet.app
productName: Stet
directories:
  output: dist
  buildResources: resources/icons
files:
  - bin/**
  - out/main/**
  - out/preload/**
  - out/renderer/**
  - resources/**
  - '!node_modules/electron/**'
  - '!node_modules/node-pty/{deps,src,third_party}/**'
# The system has to open these itself: native modules, ripgrep, worker scripts and the shells' scripts.
asarUnpack:
  - node_modules/**
  - out/main/**
  - resources/**
  - package.json
extraResources:
  - from: packaging/bin
    to: bin
afterPack: scripts/after-pack.js
afterAllArtifactBuild: scripts/deb.js
# The native modules use N-API, so one build serves Node and Electron.
npmRebuild: false
icon: resources/icons/icon.png
artifactName: ${productName}-${version}-${os}-${arch}.${ext}
mac:
  category: public.app-category.developer-tools
  target: dmg
  # Ad hoc: macOS shows no notification from an app without a signature.
  identity: '-'
win:
  # libsql has no build for ARM64, where Windows 11 installs and runs this one under emulation.
  target:
    - target: nsis
      arch: x64
nsis:
  oneClick: false
  allowToChangeInstallationDirectory: true
  include: packaging/installer.nsh
linux:
  # scripts/deb.js makes the package from this folder.
  target: dir
publish: null

appId: dev.stet.app
productName: Stet
directories:
  output: dist
  buildResources: resources/icons
files:
  - out/main/**
  - out/preload/**
  - out/renderer/**
  - resources/**
  - '!node_modules/electron/**'
# The system has to open these itself: native modules, ripgrep, worker scripts and the shells' scripts.
asarUnpack:
  - node_modules/**
  - out/main/**
  - resources/**
  - package.json
# The native modules use N-API, so one build serves Node and Electron.
npmRebuild: false
icon: resources/icons/icon.png
artifactName: ${productName}-${version}-${os}-${arch}.${ext}
mac:
  category: public.app-category.developer-tools
  target: dmg
win:
  target: nsis
nsis:
  oneClick: false
  allowToChangeInstallationDirectory: true
linux:
  category: Development
  target: AppImage
publish: null

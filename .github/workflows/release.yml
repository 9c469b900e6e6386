# For a tag such as v0.1.0: an archive for each desktop system and the APK, on a draft release.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

defaults:
  run:
    shell: bash

jobs:
  desktop:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu, so that the program runs with older C libraries too.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95.0
      - run: tools/setup build
      - run: tools/archive
      - name: The recorded replays give the same hashes here
        run: for replay in tests/replays/*.replay; do target/release/reprise replay "$replay"; done
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist/*

  android:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - uses: gradle/actions/setup-gradle@v4
        with:
          gradle-version: "8.14"
      - run: |
          rustup default 1.95.0
          rustup target add aarch64-linux-android x86_64-linux-android
          cargo install --locked cargo-ndk --version 4.1.2
          "$ANDROID_HOME/cmdline-tools/latest/bin/sdkmanager" 'platforms;android-36' 'ndk;28.2.13676358'
      - name: Build
        env:
          KEYSTORE: ${{ secrets.KEYSTORE_BASE64 }}
          REPRISE_KEYSTORE_PASSWORD: ${{ secrets.KEYSTORE_PASSWORD }}
          REPRISE_KEY_ALIAS: ${{ secrets.KEY_ALIAS }}
        run: |
          if [ -n "$KEYSTORE" ]; then
            export REPRISE_KEYSTORE="$RUNNER_TEMP/keystore"
            base64 -d <<<"$KEYSTORE" >"$REPRISE_KEYSTORE"
          fi
          ANDROID_NDK_HOME="$ANDROID_HOME/ndk/28.2.13676358" android/make-apk
          cp android/app/build/outputs/apk/release/app-release.apk reprise.apk
      - uses: actions/upload-artifact@v4
        with:
          name: android
          path: reprise.apk

  publish:
    if: github.ref_type == 'tag'
    needs: [desktop, android]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY" --title "Reprise $GITHUB_REF_NAME"
        env:
          GH_TOKEN: ${{ github.token }}

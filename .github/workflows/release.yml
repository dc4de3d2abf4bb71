name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

concurrency: release

jobs:
  binaries:
    # The grammars are C, so each platform builds its own binary.
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false
      - run: make dist
        env:
          RELEASE: ${{ github.ref_name }}
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.runner }}
          path: dist/*.tar.gz

  publish:
    needs: binaries
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v6
        with:
          path: dist
          merge-multiple: true
      - name: List the checksums
        working-directory: dist
        run: sha256sum -- *.tar.gz >checksums.txt
      - name: Publish the image
        id: image
        run: |
          image="ghcr.io/${GITHUB_REPOSITORY,,}:$GITHUB_REF_NAME"
          docker build --tag "$image" --build-arg RELEASE="$GITHUB_REF_NAME" --build-arg COMMIT="$GITHUB_SHA" .
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          docker push "$image"
          echo "pinned=$(docker inspect --format '{{index .RepoDigests 0}}' "$image")" >>"$GITHUB_OUTPUT"
      # The tag moves to a commit whose actions use what was just published. A push
      # with this token starts no workflow.
      - name: Pin the actions to this release
        env:
          IMAGE: ${{ steps.image.outputs.pinned }}
        run: |
          .ci/pin-release "$IMAGE" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME" dist/checksums.txt
          git add action.yml .github/actions/native
          git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit --message "Pin the actions to $GITHUB_REF_NAME"
          git push --force origin "HEAD:refs/tags/$GITHUB_REF_NAME"
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
          git push --force origin "HEAD:refs/tags/${GITHUB_REF_NAME%%.*}"

name: Review the refactoring
on:
  pull_request:
    paths: [refactor.yaml]
permissions:
  contents: read
jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/checkout@v5
        with:
          repository: ${{ vars.MORTISE_REPOSITORY }}
          ref: ${{ vars.MORTISE_REF }}
          token: ${{ secrets.MORTISE_TOKEN || github.token }}
          path: .mortise-source
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Build Mortise
        # Outside the checkout, so that its sources are not taken for yours.
        run: |
          mv .mortise-source "$RUNNER_TEMP/mortise"
          npm ci --prefix "$RUNNER_TEMP/mortise"
      - name: Install the project's dependencies
        run: npm ci
      - name: Show what the recipe does not explain
        run: >
          node "$RUNNER_TEMP/mortise/dist/cli/main.js" review refactor.yaml
          --base "origin/$GITHUB_BASE_REF" --format github

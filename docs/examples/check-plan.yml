name: Check the refactoring plan
on:
  pull_request:
    paths: [refactor.plan.json]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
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
      - name: Check the plan
        run: >
          node "$RUNNER_TEMP/mortise/dist/cli/main.js" check refactor.plan.json
          --require-verified --validate "npm test" --timeout 900 --format github

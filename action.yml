name: scenelint
description: Check OpenFlight, SEDRIS and scene XML databases for texturing faults.
branding:
  icon: layers
  color: blue

inputs:
  paths:
    description: The files and folders to check, one on each line.
    default: "."
  args:
    description: More options for `scenelint check`, with spaces between them.
    default: ""
  sarif:
    description: A file to write for GitHub code scanning.
    default: ""
  html:
    description: A file to write the HTML report to.
    default: ""
  diff:
    description: A revision to compare the checkout with, as for `scenelint diff --git`. Without one, nothing is compared.
    default: ""
  diff-fail-on:
    description: Which changes fail the job, of `change`, `breaking` and `never`.
    default: breaking
  diff-args:
    description: More options for `scenelint diff`, with spaces between them.
    default: ""
  diff-markdown:
    description: A file to write the changes to as Markdown, for a comment on the pull request.
    default: ""
  diff-html:
    description: A file to write the changes to as a page with pictures.
    default: ""
  cache:
    description: Whether to keep results from run to run, so that only what has changed is checked.
    default: "true"
  python-version:
    description: The Python to run on, 3.11 or later.
    default: "3.12"

runs:
  using: composite
  steps:
    # The job's later steps keep their own Python. A runner other than GitHub's must then be told where libpython is.
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - name: Install scenelint
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -m venv "$RUNNER_TEMP/scenelint"
        PATH="$RUNNER_TEMP/scenelint/bin:$PATH"
        python -m pip install --quiet "$GITHUB_ACTION_PATH"

    # Outside the checkout, so that a commit cannot bring results of its own.
    - id: restore
      if: inputs.cache == 'true'
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/scenelint-cache
        key: scenelint-${{ github.job }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: scenelint-${{ github.job }}-

    # The inputs pass through the environment, so the shell never runs them.
    - name: Check
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        PATHS: ${{ inputs.paths }}
        ARGS: ${{ inputs.args }}
        SARIF: ${{ inputs.sarif }}
        HTML: ${{ inputs.html }}
        DIFF: ${{ inputs.diff }}
        DIFF_FAIL_ON: ${{ inputs.diff-fail-on }}
        DIFF_ARGS: ${{ inputs.diff-args }}
        DIFF_MARKDOWN: ${{ inputs.diff-markdown }}
        DIFF_HTML: ${{ inputs.diff-html }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        set -f
        summary="$RUNNER_TEMP/scenelint.md"
        command=(check --format github --cache-dir "$RUNNER_TEMP/scenelint-cache" --report "markdown:$summary" $ARGS)
        if [ -n "$SARIF" ]; then command+=(--report "sarif-github:$SARIF"); fi
        if [ -n "$HTML" ]; then command+=(--report "html:$HTML"); fi
        paths=(--)
        while IFS= read -r path; do
          if [ -n "$path" ]; then paths+=("$path"); fi
        done <<< "$PATHS"
        status=0
        scenelint() {  # the worst status counts
          "$RUNNER_TEMP/scenelint/bin/scenelint" "$@" "${paths[@]}" || status=$(($? > status ? $? : status))
        }
        rm -f "$summary"
        scenelint "${command[@]}"
        if [ -f "$summary" ]; then cat "$summary" >> "$GITHUB_STEP_SUMMARY"; fi
        if [ -n "$DIFF" ]; then
          changes="${DIFF_MARKDOWN:-$RUNNER_TEMP/scenelint-diff.md}"
          command=(diff "--git=$DIFF" "--fail-on=$DIFF_FAIL_ON" $DIFF_ARGS)
          rm -f -- "$changes"
          scenelint "${command[@]}" --format markdown "--output=$changes"
          if [ -f "$changes" ]; then (echo; cat -- "$changes") | tee -a "$GITHUB_STEP_SUMMARY"; fi
          if [ -n "$DIFF_HTML" ]; then scenelint "${command[@]}" --format html "--output=$DIFF_HTML"; fi
        fi
        exit $status

    - if: ${{ !cancelled() && steps.restore.outcome == 'success' }}
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/scenelint-cache
        key: ${{ steps.restore.outputs.cache-primary-key }}

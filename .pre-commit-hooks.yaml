- id: scenelint
  name: scenelint
  description: Check the scene files of a commit, and what they refer to.
  entry: scenelint check --force-exclude
  language: python
  # By name, not by type: a Git LFS pointer is text, whatever it stands for.
  files: (?i)\.(flt|stf|xml|zip)$
  # One process must see a parent and its child together, and it uses all cores by itself.
  require_serial: true

- id: scenelint-all
  name: scenelint (whole tree)
  description: Check every scene file. Only this hook notices a deleted texture.
  entry: scenelint check
  language: python
  pass_filenames: false
  always_run: true

- id: scenelint-fix
  name: scenelint (fix)
  description: Make the safe fixes in the scene files of a commit, and check what is left.
  entry: scenelint fix --force-exclude
  language: python
  files: (?i)\.(flt|stf|xml|zip)$
  require_serial: true

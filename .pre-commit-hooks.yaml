- id: gatelens
  name: gatelens
  description: Check the staged policies, catalogs, decisions, tests and logs, and the files that depend on them.
  entry: gatelens check --staged
  language: node
  pass_filenames: false
  always_run: true

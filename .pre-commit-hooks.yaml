- id: gauntlet
  name: Gauntlet
  description: Scan what is about to be committed for a lowered bar and for secrets.
  entry: gauntlet scan --base HEAD
  language: golang
  pass_filenames: false
  always_run: true

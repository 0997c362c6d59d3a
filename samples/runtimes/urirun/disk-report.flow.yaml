# Made up. The mesh has no node "backup", so the plan aborts before its first step.
steps:
  - id: usage
    uri: sys://nas/disk/query/usage
    payload: { depth: two }
  - id: copy
    uri: fs://backup/report/command/write
    depends_on: [usage]
    payload: { bytes_from: usage.result.bytes }
  - id: note
    uri: log://host/run/command/write
    depends_on: [copy]

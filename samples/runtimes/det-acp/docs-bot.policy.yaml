# Made up. det-acp's own validator passes it.
name: docs-bot
capabilities:
  - tool: read_text_file
    scope: {}
  - tool: read_multiple_files
    scope: {}
  - tool: http:request
    scope:
      domains: [docs.example.com]
      methods: [GET, POST]
gates:
  - action: http:request
    approval: human
    condition: POST
forbidden:
  - pattern: "**/.env"

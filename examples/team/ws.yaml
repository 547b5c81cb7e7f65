targets: [claude, codex, gemini-cli, opencode, copilot]

status:
  # When a harness starts, say if a file that agents obey has changed.
  hook: true

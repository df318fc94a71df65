# These use the ruff of the active environment, which is the one that .ci/run installs.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: ruff check --fix
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: ruff format
        language: system
        types: [python]
      - id: project-tests
        name: layers and docs
        entry: pytest --quiet tests/project
        language: system
        pass_filenames: false

version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - gocritic
    - misspell
    - revive
    - unconvert
    - unparam
  settings:
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: context-as-argument
        - name: error-return
        - name: error-strings
        - name: indent-error-flow
        - name: receiver-naming
          disabled: true # As in math/big, a destination is z and an operand x.
        - name: unreachable-code
        - name: unused-parameter
formatters:
  enable:
    - gofmt

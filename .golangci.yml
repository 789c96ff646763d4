version: "2"
linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - misspell
    - unconvert
  settings:
    misspell:
      ignore-rules: [nto] # of RISC-V's wrs.nto
    # Imports point one way: command, emit, extract, then tdparse and the run time.
    # Tests may import what they need.
    depguard:
      rules:
        run-time:
          files: ["**/gen/*/**", "**/generated/**", "**/internal/sem/lang/**", "**/internal/sem/irtype/**", "**/internal/asmfile/**", "**/internal/objfile/**", "**/internal/diagnostic/**", "**/internal/subtarget/**", "!**/machine/*/asm/**", "!$test"]
          deny:
            - { pkg: "github.com/tdgen/tdgen/gen$", desc: the run time does not know the generator }
            - { pkg: github.com/tdgen/tdgen/tdparse, desc: the run time reads no TableGen }
            - { pkg: github.com/tdgen/tdgen/defs, desc: the run time reads no TableGen }
            - { pkg: github.com/tdgen/tdgen/internal/load, desc: the run time imports nothing above it }
            - { pkg: github.com/tdgen/tdgen/internal/extract, desc: the run time imports nothing above it }
            - { pkg: github.com/tdgen/tdgen/internal/emit, desc: the run time imports nothing above it }
            - { pkg: github.com/tdgen/tdgen/cmd, desc: the run time imports nothing above it }
            - { pkg: github.com/alecthomas/participle, desc: generated code must not need the parser }
            - { pkg: github.com/dave/jennifer, desc: generated code must not need the emitter }
        base:
          files: ["**/internal/base/**", "!$test"]
          deny:
            - { pkg: github.com/tdgen/tdgen, desc: a leaf imports nothing of ours }
        language:
          files: ["**/internal/sem/**", "!$test"]
          deny:
            - { pkg: github.com/tdgen/tdgen/tdparse, desc: the language knows nothing of TableGen }
            - { pkg: github.com/tdgen/tdgen/gen/engine, desc: the engine runs the language }
            - { pkg: github.com/tdgen/tdgen/internal/extract, desc: extraction calls the checker }
        tdparse:
          files: ["**/tdparse/**", "!$test"]
          deny:
            - { pkg: github.com/tdgen/tdgen/gen, desc: tdparse knows no target }
            - { pkg: github.com/tdgen/tdgen/defs, desc: tdparse knows no target }
            - { pkg: github.com/tdgen/tdgen/internal/load, desc: tdparse imports nothing above it }
            - { pkg: github.com/tdgen/tdgen/internal/extract, desc: tdparse imports nothing above it }
            - { pkg: github.com/tdgen/tdgen/internal/emit, desc: tdparse imports nothing above it }
            - { pkg: github.com/tdgen/tdgen/cmd, desc: tdparse imports nothing above it }
        load:
          files: ["**/internal/load/**", "!$test"]
          deny:
            - { pkg: github.com/tdgen/tdgen/internal/extract, desc: loading comes before extraction }
        extract:
          files: ["**/internal/extract/**", "!$test"]
          deny:
            - { pkg: "os$", desc: extraction reads no files }
            - { pkg: github.com/dave/jennifer, desc: extraction writes no Go }
        extract-and-emit:
          files: ["**/internal/extract/**", "**/internal/emit/**", "!$test"]
          deny:
            - { pkg: github.com/tdgen/tdgen/internal/load, desc: the caller passes the records in }
        below-emit:
          files: ["**/internal/load/**", "**/internal/extract/**", "!$test"]
          deny:
            - { pkg: github.com/tdgen/tdgen/internal/emit, desc: emission comes last }
        generator:
          files: ["**/internal/load/**", "**/internal/extract/**", "**/internal/emit/**", "!$test"]
          deny:
            - { pkg: "github.com/tdgen/tdgen/gen$", desc: gen calls these }
            - { pkg: github.com/tdgen/tdgen/cmd, desc: commands call these }
            - { pkg: github.com/tdgen/tdgen/generated, desc: the generator must not need its own output }
        product:
          files: ["$all", "!**/internal/testkit/**", "!$test"]
          deny:
            - { pkg: github.com/tdgen/tdgen/internal/testkit, desc: it is for tests }
            - { pkg: github.com/tdgen/tdgen/gen/internal/optest, desc: it is for tests }
  exclusions:
    generated: disable
    presets:
      - std-error-handling

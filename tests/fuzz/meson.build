test(
  'fuzz-inputs',
  executable(
    'test-fuzz-inputs',
    'inputs.c',
    'targets.c',
    c_args: '-DREGRESSIONS="@0@"'.format(meson.current_source_dir() / 'regressions'),
    link_with: test_support,
    dependencies: [trace_writer_dep, core_dep],
  ),
  args: '--keep-going',
  env: core_test_environment,
  protocol: 'tap',
  suite: 'core',
  timeout: 120,
)

# Needs Clang, so only tests/fuzz/run builds it.
executable(
  'fuzzer',
  'fuzzer.c',
  'targets.c',
  link_args: [
    '-fsanitize=fuzzer',
    '-Wl,--wrap=tl_babeltrace_add,--defsym=__wrap_tl_babeltrace_add=decline',
  ],
  dependencies: core_dep,
  build_by_default: false,
)

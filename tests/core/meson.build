core_test_environment = {
  # A sanitizer's report must not pass for the status 1 of an unreadable trace.
  'ASAN_OPTIONS': 'exitcode=86',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'leaks.supp',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1:exitcode=86',
  'G_SLICE': 'always-malloc',
  'G_DEBUG': 'fatal-warnings',
  'THREADLINE_SOURCE': meson.project_source_root(),
  'THREADLINE_SAMPLE': meson.project_source_root() / 'data' / 'sample.tar.xz',
}

core_test_deps = [trace_writer_dep, core_dep, dependency('json-c'), dependency('libarchive')]
foreach name : [
  'cache',
  'calls',
  'command-line',
  'corpus',
  'ctf',
  'damage',
  'exports',
  'filter',
  'foreign',
  'ftrace',
  'ftrace-text',
  'futexes',
  'gaps',
  'inputs',
  'known-answers',
  'limits',
  'loading',
  'manual',
  'perf',
  'property',
  'readers',
  'repeats',
  'scheduler',
  'store',
  'symbols',
  'sync',
  'tasks',
  'trace-dat',
  'temporary',
]
  test(
    name,
    executable(
      'test-' + name,
      name + '.c',
      link_whole: test_support,
      dependencies: core_test_deps,
    ),
    args: '--keep-going',
    depends: threadline_cli,
    env: core_test_environment,
    protocol: 'tap',
    suite: 'core',
    timeout: 300,
  )
endforeach

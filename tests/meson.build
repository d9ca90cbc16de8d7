test_glib = dependency('gio-2.0')

trace_writer = static_library(
  'trace-writer',
  'support/call-writer.c',
  'support/metadata-json.c',
  'support/metadata-tsdl.c',
  'support/workload.c',
  'support/writer.c',
  dependencies: test_glib,
)
trace_writer_dep = declare_dependency(
  link_with: trace_writer,
  include_directories: '.',
  dependencies: test_glib,
)

# The project's own recordings, which every test case finds as corpus/recorded.
recordings = custom_target(
  input: 'recordings/recorded.tar.xz',
  output: 'recorded',
  command: [find_program('recordings/unpack'), '@INPUT@', '@OUTPUT@'],
  build_by_default: true,
)

# No sanitizer works behind LTTng's preloaded libraries.
ticker = executable(
  'ticker',
  'support/ticker.c',
  c_args: ['-finstrument-functions', '-g'],
  dependencies: dependency('lttng-ust', include_type: 'system'),
  override_options: ['b_sanitize=none', 'optimization=0'],
)

test_support = static_library(
  'test-support',
  'support/dat-script.c',
  'support/glib-order.c',
  'support/harness.c',
  'support/loaded.c',
  'support/lttng.c',
  'support/perf-script.c',
  'support/random-events.c',
  'support/random-layout.c',
  'support/script.c',
  'support/shared-traces.c',
  'support/table.c',
  c_args: [
    '-DTICKER="@0@"'.format(ticker.full_path()),
    '-DCLI_FOLDER="@0@"'.format(meson.project_build_root() / 'app'),
    '-DRECORDED_FOLDER="@0@"'.format(recordings.full_path()),
    '-DTESTS_FOLDER="@0@"'.format(meson.current_source_dir()),
  ],
  dependencies: [trace_writer_dep, core_dep],
)

subdir('core')
subdir('bench')
subdir('fuzz')
if get_option('window')
  subdir('window')
endif

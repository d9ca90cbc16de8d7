window_driver = static_library(
  'window-driver',
  'driver.c',
  'input.c',
  dependencies: [trace_writer_dep, ui_dep],
  include_directories: '../../app',
)

foreach name : ['opening', 'timeline', 'tables', 'marks', 'calls', 'locks', 'large']
  test(
    'window-' + name,
    find_program('with-desktop'),
    args: [
      executable(
        'test-window-' + name,
        name + '.c',
        c_args: '-DSAMPLE_PATH="@0@"'.format(meson.project_source_root() / 'data/sample.tar.xz'),
        link_with: [window_driver, test_support],
        dependencies: [trace_writer_dep, app_dep],
      ),
      '--keep-going',
    ],
    depends: [threadline, threadline_cli, sample],
    env: {'G_DEBUG': 'fatal-warnings'},
    is_parallel: false,
    protocol: 'tap',
    suite: 'window',
    timeout: 600,
  )
endforeach

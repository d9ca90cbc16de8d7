atspi_dep = dependency('atspi-2', include_type: 'system')
window_driver = static_library(
  'window-driver',
  'driver.c',
  'input.c',
  'screen-reader.c',
  c_args: '-DDATA_FOLDER="@0@"'.format(meson.project_build_root() / 'data'),
  dependencies: [trace_writer_dep, ui_dep, atspi_dep],
  include_directories: '../../app',
)

# These tests stand between the program and some of its functions.
wrapped = {
  'analyses': '-Wl,--wrap=tl_analysis_build',
  'lifetimes': '-Wl,--wrap=g_object_new',
  'painting': '-Wl,--wrap=tl_store_file_read,--wrap=tl_store_file_read_among,--wrap=tl_parts_visit',
  'views': '-Wl,--wrap=tl_job_start',
}

window_test_environment = core_test_environment + {
  # GTK keeps much of its memory to the end, which would pass for leaks.
  'ASAN_OPTIONS': 'detect_leaks=0',
  # Otherwise the blocks that each thread saves for reuse count as allocated.
  'GLIBC_TUNABLES': 'glibc.malloc.tcache_count=0',
}

foreach name : [
  'opening',
  'timeline',
  'tables',
  'findings',
  'leads',
  'marks',
  'calls',
  'locks',
  'spans',
  'files',
  'compare',
  'query',
  'sources',
  'analyses',
  'large',
  'painting',
  'lifetimes',
  'random',
  'views',
  'accessible',
  'wayland',
]
  desktop_options = name == 'accessible' ? ['--screen-reader'] : []
  test(
    'window-' + name,
    find_program('with-desktop'),
    args: [
      desktop_options,
      executable(
        'test-window-' + name,
        name + '.c',
        link_with: [window_driver, test_support],
        link_args: wrapped.get(name, []),
        dependencies: [trace_writer_dep, app_dep, atspi_dep],
      ),
      '--keep-going',
    ],
    depends: [threadline, threadline_cli, ticker, samples, schemas, recordings],
    env: window_test_environment,
    is_parallel: false,
    protocol: 'tap',
    suite: 'window',
    timeout: 600,
  )
endforeach

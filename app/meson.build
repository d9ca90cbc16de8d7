folder_args = [
  '-DTL_DATA_FOLDER="@0@"'.format(get_option('prefix') / data_folder),
  '-DTL_LOCALE_FOLDER="@0@"'.format(get_option('prefix') / get_option('localedir')),
]

subdir('cli')
threadline_cli = executable(
  'threadline-cli',
  cli_sources,
  c_args: folder_args,
  dependencies: [core_dep, paint_dep],
  install: true,
)

if not get_option('window')
  subdir_done()
endif

app_sources = files(
  'application.c',
  'chore.c',
  'commands.c',
  'compat.c',
  'header.c',
  'layout.c',
  'messages.c',
  'opening.c',
  'pages.c',
  'saving.c',
  'settings.c',
  'shortcuts.c',
  'toasts.c',
  'toggles.c',
  'window.c',
)
# Linked whole: nothing refers to the resources, which register themselves.
app_dep = declare_dependency(
  link_whole: static_library(
    'app',
    app_sources,
    resources,
    dependencies: ui_dep,
  ),
  include_directories: '.',
  dependencies: ui_dep,
)
threadline = executable(
  'threadline',
  'main.c',
  sample,
  schemas,
  c_args: folder_args,
  dependencies: app_dep,
  install: true,
)

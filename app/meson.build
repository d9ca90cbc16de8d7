folder_args = [
  '-DTL_DATA_FOLDER="@0@"'.format(get_option('prefix') / data_folder),
  '-DTL_LOCALE_FOLDER="@0@"'.format(get_option('prefix') / get_option('localedir')),
]

subdir('cli')
# The tests run this program too, and ThreadSanitizer must be told of GLib's locks.
if get_option('b_sanitize') == 'thread'
  cli_sources += files('../tests/support/glib-order.c')
endif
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
  'commands.c',
  'comparison-window.c',
  'compat.c',
  'document-view.c',
  'header.c',
  'live-dialog.c',
  'opening.c',
  'operation.c',
  'record-dialog.c',
  'record-form.c',
  'saving.c',
  'settings.c',
  'shortcuts-dialog.c',
  'shortcuts.c',
  'start-page.c',
  'title.c',
  'toasts.c',
  'trace-view.c',
  'window-basics.c',
  'window.c',
)
app_templates = gnome.compile_resources('app-templates', 'templates.gresource.xml', c_name: 'tl_app')
# Linked whole: nothing refers to the resources, which register themselves.
app_dep = declare_dependency(
  link_whole: static_library(
    'app',
    app_sources,
    app_templates,
    resources,
    dependencies: ui_dep,
  ),
  include_directories: '.',
  dependencies: ui_dep,
)
threadline = executable(
  'threadline',
  'main.c',
  samples,
  schemas,
  c_args: folder_args,
  dependencies: app_dep,
  install: true,
)

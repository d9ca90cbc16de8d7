datadir = get_option('datadir')
data_folder = datadir / 'threadline'
completions = datadir / 'bash-completion/completions'

# The copies let the start page find the samples from a build folder.
samples = []
foreach name : ['sample.tar.xz', 'build-sample.tar.xz']
  samples += import('fs').copyfile(name, install: true, install_dir: data_folder)
endforeach
install_man('threadline-cli.1')
install_data('completion.bash', rename: 'threadline-cli', install_dir: completions)

if not get_option('window')
  subdir_done()
endif

id = 'org.threadline.Threadline'
gnome = import('gnome')
resources = gnome.compile_resources('resources', 'resources.xml', source_dir: '../ui')
# The program's own copy serves a build folder, and a tree that was staged or moved.
schemas = custom_target(
  input: id + '.gschema.xml',
  output: 'gschemas.compiled',
  command: [
    find_program('glib-compile-schemas'),
    '--strict',
    '--targetdir=@OUTDIR@',
    meson.current_source_dir(),
  ],
  install: true,
  install_dir: data_folder,
)

install_man('threadline.1')
install_symlink('threadline', pointing_to: 'threadline-cli', install_dir: completions)
install_data(id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data(id + '.gschema.xml', install_dir: datadir / 'glib-2.0/schemas')

# These carry their translations inside them.
foreach file : [
  {'input': '.desktop', 'output': '.desktop', 'type': 'desktop', 'folder': 'applications'},
  {'input': '.metainfo.xml', 'output': '.metainfo.xml', 'type': 'xml', 'folder': 'metainfo'},
  {'input': '.mime.xml', 'output': '.xml', 'type': 'xml', 'folder': 'mime/packages'},
]
  i18n.merge_file(
    input: id + file['input'],
    output: id + file['output'],
    type: file['type'],
    po_dir: '../po',
    install: true,
    install_dir: datadir / file['folder'],
  )
endforeach

# Meson would refuse to configure for want of a tool that it is asked to run.
icon_tool = find_program('gtk4-update-icon-cache', 'gtk-update-icon-cache', required: false)
gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: icon_tool.found(),
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
  update_mime_database: find_program('update-mime-database', required: false).found(),
)

datadir = get_option('datadir')
data_folder = datadir / 'threadline'
completions = datadir / 'bash-completion/completions'

# The copy lets the start page find the sample from a build folder.
sample = import('fs').copyfile('sample.tar.xz', install: true, install_dir: data_folder)
install_man('threadline-cli.1')
install_data('completion.bash', rename: 'threadline-cli', install_dir: completions)

if not get_option('window')
  subdir_done()
endif

id = 'org.threadline.Threadline'
gnome = import('gnome')
resources = gnome.compile_resources('resources', 'resources.xml')

install_man('threadline.1')
install_symlink('threadline', pointing_to: 'threadline-cli', install_dir: completions)
install_data(id + '.desktop', install_dir: datadir / 'applications')
install_data(id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data(id + '.metainfo.xml', install_dir: datadir / 'metainfo')
install_data(id + '.mime.xml', rename: id + '.xml', install_dir: datadir / 'mime/packages')

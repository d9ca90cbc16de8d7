cli_sources = files('commands.c', 'compare.c', 'console.c', 'main.c', 'request.c')

complete -c isobar -a '(isobar complete (commandline -opc)[2..] (commandline -ct))'

_isobar_ui() { [[ $2 != -* ]] || mapfile -t COMPREPLY < <(compgen -W "$(isobar-ui --help | grep -oP '^  (-., )?\K--\w+')" -- "$2"); }
complete -o default -F _isobar_ui isobar-ui

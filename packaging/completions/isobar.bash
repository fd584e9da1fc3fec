_isobar() { mapfile -t COMPREPLY < <(isobar complete "${COMP_WORDS[@]:1:COMP_CWORD}"); }
complete -o default -F _isobar isobar

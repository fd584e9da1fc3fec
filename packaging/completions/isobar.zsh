#compdef isobar
local -a offers=(${(f)"$(isobar complete "${(@)words[2,CURRENT]}")"})
compadd -a offers || _files

require "mkmf"

create_makefile("probe")

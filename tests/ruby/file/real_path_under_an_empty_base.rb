# To `realdirpath`, an empty base is the current folder, not the root.
Dir.chdir(__dir__)
[File.basename(__FILE__), "absent"].each { |name| p File.realdirpath(name, "") == File.join(Dir.pwd, name) }

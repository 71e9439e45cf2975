ENV["TANCHO_BIRD"] = "crane"
p ENV.fetch("TANCHO_BIRD"), ENV["TANCHO_BIRD"].frozen?, `echo $TANCHO_BIRD`
p ENV.update("TANCHO_BIRD" => "heron") { |_, old, new| "#{old}+#{new}" }.slice("TANCHO_BIRD", "TANCHO_NONE")
p ENV.delete("TANCHO_BIRD"), ENV.key?("TANCHO_BIRD")

require "etc"
p Etc.getpwnam(Etc.getpwuid(0).name).uid, Etc.nprocessors >= 1

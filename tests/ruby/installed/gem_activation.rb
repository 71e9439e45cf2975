require "rss"
p $LOAD_PATH.filter_map { |folder| folder[%r{/gems/(rss|rexml)-}, 1] }.sort
p Gem.loaded_specs.keys & %w[rss]
p Gem::Version.new("1.10") > Gem::Version.new("1.9")

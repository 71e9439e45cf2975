require "rbconfig"

system(RbConfig.ruby, "-e", "begin; $stderr.puts 1; rescue SystemCallError => error; p error.class; end", err: :close)

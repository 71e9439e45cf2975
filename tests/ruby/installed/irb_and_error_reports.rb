require "open3"
require "tmpdir"

Dir.mktmpdir do |home|
  File.write("#{home}/paused.rb", "def total(price)\n  tax = 1\n  binding.irb\n  price + tax\nend\nputs \"total \#{total(10)}\"\n")
  environment = { "HOME" => home, "XDG_CONFIG_HOME" => home, "NO_COLOR" => "1", "TERM" => "dumb" }
  input = "def double(x)\n  x * 2\nend\ntax = double(\n  price\n)\nexit\n"
  output, = Open3.capture2(environment, RbConfig.ruby, "paused.rb", stdin_data: input, chdir: home)
  puts output.lines.grep(/=>|\Atotal|\A:double|\A20/)

  File.write("#{home}/broken.rb", "def open\n  if ready\n    go\nend\n")
  _, errors, = Open3.capture3(RbConfig.ruby, "-e", "load 'broken.rb'", chdir: home)
  puts errors.lines.grep(/Unmatched|\A> \d  /)
  _, errors, = Open3.capture3(RbConfig.ruby, "-e", "require 'optpars'")
  puts errors.lines.grep(/Did you mean/)
end

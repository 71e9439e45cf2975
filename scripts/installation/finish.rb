# Runs in a new installation, and writes its commands.
require "rubygems/installer"

installers = Gem::Specification.select { it.base_dir == Gem.default_dir }.map do |spec|
  Gem::Installer.for_spec(spec, wrappers: true, force: true, user_install: false)
end
installers.each do |installer|
  installer.generate_bin
  installer.generate_plugins
end

# `gem` belongs to no gem, and starts as the others do.
start = File.read("#{Gem.default_bindir}/bundle")[/\A.*?^#!ruby$/m]
File.write("#{Gem.default_bindir}/gem", <<~RUBY, perm: 0o755)
  #{start}
  require "rubygems/gem_runner"

  Gem::GemRunner.new.run(ARGV.dup)
RUBY

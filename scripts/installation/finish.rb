# Runs in a new installation, and writes its commands.
require "rubygems/installer"
require "tancho/headers"

Tancho::Headers.write(RbConfig::CONFIG["rubyhdrdir"])

# The bundled gems' extensions that Tancho has no built-in for. Without a compiler, the rest still works.
%w[fiddle nkf racc rbs syslog].each do |name|
  spec = Gem::Specification.stubs_for(name).find { it.base_dir == Gem.default_dir }&.to_spec or next
  options = { ignore_dependencies: true, install_dir: Gem.default_dir, wrappers: true, force: true }
  cached = Gem::Installer.at(spec.cache_file, options)
  Gem::DefaultUserInteraction.use_ui(Gem::SilentUI.new) { cached.install }
rescue Gem::Exception, SystemCallError => error
  warn "scripts/install: #{name} comes without its extension (#{error.message.lines.first.chomp})"
end
# What the builds leave behind names this machine's folders.
FileUtils.rm_f(Dir.glob("{extensions/**/{gem_make.out,mkmf.log},gems/*/ext/**/Makefile}", base: Gem.default_dir)
                  .map { File.join(Gem.default_dir, it) })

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

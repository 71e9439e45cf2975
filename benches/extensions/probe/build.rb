# Loads the extension, which is built for each Ruby at its first run.
folder = File.expand_path("../../../target/benches/#{RUBY_ENGINE}-#{RUBY_ENGINE_VERSION}", __dir__)
library = "#{folder}/probe.so"
unless File.exist?(library) && File.mtime(library) > File.mtime("#{__dir__}/probe.c")
  require "fileutils"
  FileUtils.mkdir_p(folder)
  [[RbConfig.ruby, "#{__dir__}/extconf.rb"], ["make"]].each { system(*it, chdir: folder, out: :err, exception: true) }
end
require library

folder = File.join(File.realpath(ENV.fetch("TMPDIR", "/tmp")), "require_once_#{Process.pid}")
Dir.mkdir(folder)
File.write("#{folder}/ping.rb", "puts :ping; p require('pong')")
File.write("#{folder}/pong.rb", "puts :pong; p require('ping')")
File.symlink("#{folder}/ping.rb", "#{folder}/link.rb")
begin
  $LOAD_PATH.unshift(folder)
  p require("ping"), require("ping.rb"), require("#{folder}/./ping"), require("link")
  $LOADED_FEATURES.delete("#{folder}/pong.rb")
  p require("pong")
  require "#{folder}/absent"
rescue LoadError => error
  puts error.message.sub(folder, "")
ensure
  File.delete(*Dir["#{folder}/*"])
  Dir.rmdir(folder)
end

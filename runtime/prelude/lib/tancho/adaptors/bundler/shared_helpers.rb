# RUBYOPT cannot hold a path with spaces. BUNDLER_SETUP, which is loaded first, has the exact one.
module Bundler::TanchoEnvironment
  def set_rubyopt
    return super unless bundler_ruby_lib.match?(/\s/)
    Bundler::SharedHelpers.set_env("RUBYOPT", (["-rbundler/setup"] | ENV["RUBYOPT"].to_s.split).join(" "))
  end
end

Bundler::SharedHelpers.prepend(Bundler::TanchoEnvironment)

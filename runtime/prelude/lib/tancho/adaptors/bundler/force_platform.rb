# A lockfile may list a gem's binaries for CRuby. Bundler then takes the source gem of that version.
module Bundler::ForcePlatform
  remove_method :default_force_ruby_platform

  def default_force_ruby_platform = !Gem::Platform::REUSE_AS_BINARY_ON_TANCHO.include?(name)
end

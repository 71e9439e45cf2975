# A gem for one platform holds binaries for CRuby, so Bundler is to take the source gem.
module Bundler::ForcePlatform
  remove_method :default_force_ruby_platform

  def default_force_ruby_platform = !Gem::Platform::REUSE_AS_BINARY_ON_TANCHO.include?(name)
end

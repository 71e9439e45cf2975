# A lockfile may list only a gem's binaries for CRuby. The source gem of that version then stands in, unlisted. If
# that needs other gems than the binary does, Bundler resolves again, and adds them to the lockfile.
module Bundler::TanchoSourceGems
  def select_best_local_platform_match(specs, force_ruby: false)
    return super if !force_ruby || specs.any? { it.platform == Gem::Platform::RUBY }
    binary = select_all_platform_match(specs, Bundler.local_platform).first or return super
    source_gem = dispatch(Bundler::LazySpecification).new(binary.name, binary.version, Gem::Platform::RUBY, binary.source)
    source_gem.dependencies = binary.dependencies
    begin
      super([source_gem], force_ruby:)
    rescue Bundler::IncorrectLockfileDependencies
      []
    end
  end
end

Bundler::MatchPlatform.singleton_class.prepend(Bundler::TanchoSourceGems)

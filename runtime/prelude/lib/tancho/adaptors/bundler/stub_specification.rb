# Bundler has its own test of whether a gem's extensions are built.
# not yet closed
module Bundler::TanchoBuilds
  def missing_extensions? = super && !Primitive::Gems.needs_no_build?(name, version.to_s)
end

Bundler::StubSpecification.prepend(Bundler::TanchoBuilds)

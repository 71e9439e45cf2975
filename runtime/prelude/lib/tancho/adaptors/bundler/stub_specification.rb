# Bundler has its own test of whether a gem's extensions are built.
module Bundler::TanchoBuilds
  def missing_extensions? = super && !Primitive::Gems.needs_no_build?(name, dispatch(version).to_s)
end

Bundler::StubSpecification.prepend(Bundler::TanchoBuilds)

# Bundler has its own test of whether a gem's extensions are built.
module Bundler::TanchoBuilds
  def missing_extensions? = super && !Primitive::Gems.needs_no_build?(name, dispatch(version).to_s)

  # A gem that was built for another Ruby is no news. `bundle install` builds it if it is needed.
  def ignored? = (missing_extensions? && Primitive::Gems.builds(stub.base_dir, full_name).any?) || super
end

Bundler::StubSpecification.prepend(Bundler::TanchoBuilds)

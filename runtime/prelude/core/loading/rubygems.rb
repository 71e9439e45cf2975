# Loads RubyGems in the middle of a program, and leaves things as if it had been there from the start.
module Primitive::Gems
  def self.load_rubygems
    enter_stage(:absent)
    earlier = kernel_require
    Primitive.define_builtins("rubygems")
    Kernel.remove_method(:gem)
    undisturbed do
      Kernel.require "rubygems"
      Primitive.state[:rubygems_require] = kernel_require
      hide_frames_of(kernel_require.source_location.first)
      restore_require(earlier) if earlier.source_location
    end
    restore_paths
    hand_over
    enter_stage(:running)
  end

  def self.kernel_require
    method = Kernel.instance_method(:require)
    method = method.super_method until method.owner.equal?(Kernel)
    method
  end

  # The program's own `require` stays outermost. It ends in the built-in one, which now calls RubyGems'.
  def self.restore_require(method)
    Kernel.define_method(:require, method)
    Kernel.__send__(:private, :require)
  end

  # CRuby loads RubyGems before `-w` and `-d` apply. Bundler's set-up is left to the command line.
  def self.undisturbed
    verbose, debug, setup = $VERBOSE, $DEBUG, ENV.delete("BUNDLER_SETUP")
    $VERBOSE, $DEBUG = nil, false
    yield
  ensure
    $VERBOSE, $DEBUG = verbose, debug
    ENV["BUNDLER_SETUP"] = setup if setup
  end

  def self.restore_paths
    first = %w[GEM_HOME GEM_PATH].to_h { |name| [name, environment[name]] }
    first.all? { |name, value| ENV[name]&.b == value&.b } ? ::Gem.paths : ::Gem.paths = first
  end

  # Tells RubyGems what the short cut did. The load path has those gems' folders already.
  def self.hand_over
    folders = $LOAD_PATH.dup
    active.each_value { |gem| dispatch(::Gem::Specification).load(gem[:file])&.activate }
    $LOAD_PATH.replace(folders)
    standard_features.each do |feature|
      spec = ::Gem.find_default_spec(feature)
      spec.activate if spec && !::Gem.loaded_specs.key?(spec.name)
    end
  end

  def self.require_through_rubygems(feature) = Primitive.state[:rubygems_require].bind_call(Kernel, feature)

  def self.ask_rubygems(feature) = ::Gem.try_activate(feature)
end

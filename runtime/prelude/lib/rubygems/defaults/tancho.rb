# RubyGems loads this by the engine's name. It keeps Tancho's gems and builds apart from those of other Rubies.
module Gem
  # CRuby loads this as it starts.
  autoload :BUNDLED_GEMS, "#{Primitive::Gems.installation[:standard]}/bundled_gems.rb"

  module TanchoDefaults
    def user_dir = Primitive::Gems.user_home(RUBY_ENGINE)

    def default_path = Primitive::Gems.user_homes | super

    def default_exec_format = "%s"

    def extension_api_version = Primitive::Gems.extension_api_version

    def add_to_load_path(*folders)
      roots = path.flat_map { |home| ["#{home}/gems/", "#{home}/extensions/"] }
      folders.each { Primitive::Loading.note_gem_folder(it) if String === it && it.start_with?(*roots) }
      super
    end

    private

    # RubyGems would scan $LOADED_FEATURES for each of two thousand files, and that may be long by now.
    def already_loaded?(file) = Primitive::Loading.listed?("#{Primitive::Gems.installation[:standard]}/#{file}")
  end

  singleton_class.prepend(TanchoDefaults)

  class PathSupport
    module TanchoDefaults
      def initialize(env)
        return super if env["GEM_HOME"] || Primitive::Gems.installation[:own]
        super(env.to_hash.merge("GEM_HOME" => Primitive::Gems.default_home))
      end
    end

    prepend TanchoDefaults
  end

  # A gem for one platform holds binaries for CRuby, so Tancho takes the source gem.
  self.platforms = [Platform::RUBY]

  class Platform
    # These hold programs, and no extension.
    REUSE_AS_BINARY_ON_TANCHO =
      %w[libv8-node litestream sass-embedded sorbet-static tailwindcss-rails tailwindcss-ruby thruster].freeze

    module TanchoDefaults
      def match_gem?(platform, name)
        super || (REUSE_AS_BINARY_ON_TANCHO.include?(name) && match_platforms?(platform, [local]))
      end
    end

    singleton_class.prepend(TanchoDefaults)
  end

  module TanchoBuilds
    def missing_extensions? = super && !Primitive::Gems.needs_no_build?(name, dispatch(version).to_s)

    # The Ruby half of a gem that was built for another Ruby is still of use, unless Tancho has a whole one.
    def ignored?
      super && (foreign_builds.empty? || name == "bigdecimal" || Primitive::Gems.defaults.any? { it[:name] == name })
    end

    # With the other Ruby's build on the load path, a LoadError can name it.
    def full_require_paths
      return super if extensions.empty? || !loaded_from || default_gem? || File.exist?(gem_build_complete_path)
      super - [extension_dir] + (missing_extensions? ? foreign_builds : [])
    end

    private

    def foreign_builds = Primitive::Gems.builds(base_dir, full_name)
  end

  [Specification, StubSpecification].each { it.prepend(TanchoBuilds) }

  # Each `require` may ask every gem for its file. Nothing adds files to an installed gem, so one listing can say no.
  module TanchoListing
    private

    def have_file?(file, suffixes)
      first = file.delete_prefix("/").partition("/").first
      is_plain = !first.empty? && !first.start_with?(".") && first.ascii_only?
      (!is_plain || !first_names || first_names.include?(first)) && super
    end

    # With and without their endings. It is false if a folder cannot be listed.
    def first_names
      return @__first_names unless @__first_names.nil?
      folders = raw_require_paths.map { File.join(gems_dir, full_name, it) }
      folders << extension_dir if have_extensions?
      names = folders.select { File.directory?(it) }.flat_map { Dir.children(it) }
      @__first_names = Set.new(names + names.map { File.basename(it, ".*") })
    rescue SystemCallError
      @__first_names = false
    end
  end

  StubSpecification.prepend(TanchoListing)
end

# RubyGems loads this by the engine's name. Tancho shares the gems of the installed Ruby.
# not yet closed
module Gem
  class << self
    remove_method :user_dir, :extension_api_version

    def user_dir
      parent = File.join(user_home, ".gem")
      parent = File.join(data_home, "gem") unless File.exist?(parent)
      File.join(parent, "ruby", RbConfig::CONFIG["ruby_version"])
    end

    # The pure-Ruby half of a gem that was built for the installed Ruby is still of use.
    def extension_api_version
      @extension_api_version ||= begin
        built = Dir.glob("extensions/*/#{ruby_api_version}*", base: default_dir).first
        built ? File.basename(built) : ruby_api_version
      end
    end
  end
end

# However late RubyGems is first needed, the program sees what it would have seen with RubyGems there from the start.
require_relative "support/gems"

Dir.mktmpdir do |home|
  %w[1.0.0 2.0.0].each { install(home, "base", it, { "base.rb" => "puts 'base #{it}'" }) }
  install(home, "app", "1.0.0", { "app.rb" => "require 'base'" }, needs: { "base" => ">= 1" })
  install(home, "solo", "1.0.0", { "solo.rb" => "warn 'from solo', uplevel: 1" }, needs: { "tsort" => ">= 0" })

  run(home, <<~RUBY)
    module Kernel
      alias_method :unwatched_require, :require
      def require(name) = unwatched_require(name).tap { puts "required \#{name}" if %w[app base].include?(name) }
    end
    require "app"
  RUBY
  run(home, "$stderr = $stdout; 'a' =~ /a/; require 'solo'; require 'app'; p $~")
  run(home, "Gem; $stderr = $stdout; require 'solo'")
  run(home, "ENV['GEM_HOME'] = ENV['GEM_PATH'] = '/nowhere'; require 'app'; p Gem.loaded_specs.key?('app')")
  run(home, "$VERBOSE = true; $stderr = $stdout; gem 'base', '< 2'; require 'app'; p require('rubygems')")
  p IO.popen([RbConfig.ruby, "--disable-gems", "-e", "p defined?(Gem), defined?(gem), require('rubygems')"], &:read)
end

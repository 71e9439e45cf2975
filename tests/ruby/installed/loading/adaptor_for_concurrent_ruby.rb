# concurrent-ruby is told that threads share one lock, however its file is reached.
require_relative "support/gems"

Dir.mktmpdir do |home|
  engine = "module Concurrent; module Utility; module EngineDetector; def on_cruby? = RUBY_ENGINE == 'ruby'; end; end; end"
  files = { "concurrent/utility/engine.rb" => engine, "concurrent.rb" => "require_relative 'concurrent/utility/engine'" }
  install(home, "concurrent-ruby", "1.0.0", files)
  %w[concurrent concurrent/utility/engine].each do |feature|
    run(home, "require '#{feature}'; p Object.new.extend(Concurrent::Utility::EngineDetector).on_cruby?")
  end
end

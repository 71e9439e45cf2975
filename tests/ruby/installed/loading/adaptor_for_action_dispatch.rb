# Rails' error page may ask about RubyVM's syntax trees without first asking whether there are any.
require_relative "support/gems"

Dir.mktmpdir do |home|
  wrapper = <<~RUBY
    module ActionDispatch
      class ExceptionWrapper
        def self.ask = RubyVM::AbstractSyntaxTree.respond_to?(:no_such_ability)
      end
    end
  RUBY
  install(home, "actionpack", "1.0.0", { "action_dispatch/middleware/exception_wrapper.rb" => wrapper })
  run(home, "require 'action_dispatch/middleware/exception_wrapper'; p ActionDispatch::ExceptionWrapper.ask")
end

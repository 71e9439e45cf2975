# `bundle exec` runs any Ruby script on Tancho, whichever Ruby its first line names.
module Bundler::TanchoExec
  private

  # One that has options for Ruby needs a process of its own.
  def ruby_shebang?(file) = super || ruby_options(file) == []

  def kernel_exec(command, *arguments)
    ruby_options(command) ? super(RbConfig.ruby, "-x", command, *arguments) : super
  end

  def ruby_options(file) = Primitive::Gems.interpreter_options(file)
end

Bundler::CLI::Exec.prepend(Bundler::TanchoExec)

# `bundle exec` keeps its command, and the `ruby` that this may start, on Tancho.
module Bundler::TanchoExec
  def run
    folder = folder_with_ruby
    Bundler::SharedHelpers.set_env("PATH", ([folder] | ENV["PATH"].to_s.split(":")).join(":")) if folder
    super
  end

  private

  # Any Ruby script will do, whichever Ruby it names. One that has options for it needs a process of its own.
  def ruby_shebang?(file) = super || ruby_options(file) == []

  def kernel_exec(command, *arguments)
    File.file?(command) && ruby_options(command) ? super(RbConfig.ruby, "-x", command, *arguments) : super
  end

  # Nil unless it is a Ruby script. Those of a relocatable Ruby start with a few lines for the shell.
  def ruby_options(file)
    start = File.binread(file, 1024).to_s
    start[%r{\A(?:#!/bin/sh\n.*?^=end\n)?#![^\n]*\b(?:ruby|tancho)[\d.]*( [^\n]*|)\r?$}mn, 1]&.split
  rescue SystemCallError
    nil
  end

  # A bare binary is not called `ruby`, so it gets a link of that name in the user's cache.
  def folder_with_ruby
    return RbConfig::CONFIG["bindir"] if Primitive::Gems.installation[:own]
    link = File.join(Gem.cache_home, "tancho/commands", RbConfig.ruby.tr("/:", "%"), "ruby")
    unless File.identical?(link, RbConfig.ruby)
      Bundler::FileUtils.mkdir_p(File.dirname(link))
      File.symlink(RbConfig.ruby, draft = "#{link}.#{Process.pid}")
      File.rename(draft, link)
    end
    File.dirname(link)
  rescue SystemCallError => error
    dispatch(Bundler.ui).warn "A `ruby` that this command starts may not be Tancho: #{error.message}"
    nil
  end
end

Bundler::CLI::Exec.prepend(Bundler::TanchoExec)

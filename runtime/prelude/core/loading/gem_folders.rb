# Where gems are. The short cut and RubyGems both take their folders from here.
module Primitive::Gems
  # CRuby settles its gem folders as it starts, so later changes to ENV do not count.
  def self.environment = Primitive.state[:first_environment] ||= Primitive::Loading.read_first_environment

  def self.installation = Primitive.state[:installation] ||= Primitive::Loading.installation

  def self.shipped_home = "#{installation[:base]}/gems/#{installation[:version]}"

  def self.user_home(engine)
    home = environment["HOME"] || account_home
    parent = "#{home}/.gem"
    parent = "#{environment["XDG_DATA_HOME"] || "#{home}/.local/share"}/gem" unless File.exist?(parent)
    "#{parent}/#{engine}/#{installation[:version]}"
  end

  def self.account_home
    Dir.home
  rescue ArgumentError
    ""
  end

  # A bare binary reads the gems of the Ruby that it borrows from, and installs its own apart from them.
  def self.default_home = installation[:own] ? shipped_home : user_home(RUBY_ENGINE)

  def self.user_homes = installation[:own] ? [user_home(RUBY_ENGINE)] : [user_home(RUBY_ENGINE), user_home("ruby")]

  # Gem.path, less the folders that do not exist.
  def self.homes
    Primitive.state[:gem_homes] ||= begin
      path = environment["GEM_PATH"] || ":"
      listed = path.split(":")
      vendor = "#{installation[:base]}/vendor_ruby/gems/#{installation[:version]}"
      listed.push(*user_homes, shipped_home, vendor) if path.end_with?(":")
      listed << (environment["GEM_HOME"] || default_home)
      listed.filter_map { |home| File.realpath(home) if File.directory?(home) }.uniq
    end
  end

  # Where `-S` looks once PATH has failed it.
  def self.command_folders = [*homes, installation[:prefix]].map { |home| "#{home}/bin" }

  # The options on a Ruby script's `#!` line, which may follow a few lines for the shell. Nil for any other file.
  def self.interpreter_options(path)
    start = File.file?(path) && File.readable?(path) ? File.binread(path, 1024).to_s : ""
    start[%r{\A(?:#!/bin/sh\n.*?^=end\n)?#![^\n]*\b(?:ruby|tancho)[\d.]*( [^\n]*|)\r?$}mn, 1]&.split
  end

  # The last part of the folder for built extensions. Those of other Rubies and other Tanchos lie beside it.
  def self.extension_api_version = "#{installation[:version]}-#{RUBY_ENGINE}-#{RUBY_ENGINE_VERSION}"

  # Where a gem's extensions were built, for whichever Ruby.
  def self.builds(home, full_name)
    marks = Dir.glob("extensions/*/*", base: home).map { |folder| "#{home}/#{folder}/#{full_name}/gem.build_complete" }
    marks.filter_map { |mark| File.dirname(mark) if File.exist?(mark) }
  end

  # Ruby ships these with an extension. Tancho has the first built in, and the second works without.
  def self.needs_no_build?(name, version) = name == "bigdecimal" ? version == "4.0.1" : name == "racc"
end

require "fileutils"
require "rbconfig"
require "tmpdir"

# Lays out a gem as `gem install` would.
def install(home, name, version, files, needs: {}, platform: "ruby")
  full = [name, version, (platform unless platform == "ruby")].compact.join("-")
  files.each do |path, text|
    FileUtils.mkdir_p(File.dirname(file = "#{home}/gems/#{full}/lib/#{path}"))
    File.write(file, text)
  end
  FileUtils.mkdir_p("#{home}/specifications")
  File.write("#{home}/specifications/#{full}.gemspec", <<~SPEC)
    # -*- encoding: utf-8 -*-
    # stub: #{name} #{version} #{platform} lib

    Gem::Specification.new do |s|
      s.name = "#{name}".freeze
      s.version = "#{version}".freeze
      s.platform = "#{platform}".freeze
      s.require_paths = ["lib".freeze]
      s.summary = "A sample".freeze
      s.specification_version = 4
      #{needs.map { |other, wanted| "s.add_runtime_dependency(%q<#{other}>.freeze, [#{wanted.inspect}.freeze])" }.join("\n  ")}
    end
  SPEC
end

def run(home, code)
  environment = { "GEM_HOME" => home, "GEM_PATH" => "#{home}:" }
  code = "begin; #{code}; rescue LoadError; puts 'LoadError'; end"
  print IO.popen([environment, RbConfig.ruby, "-e", code], &:read)
end

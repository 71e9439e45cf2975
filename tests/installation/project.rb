# Lives a project's life on an unpacked archive, in the current folder. The argument, if any, is the path of `git`.
require "fileutils"
require "open3"
require_relative "gem_server"

HERE = Dir.pwd.force_encoding("UTF-8")
BIN = RbConfig::CONFIG["bindir"]

def write(files)
  files.each do |path, text|
    FileUtils.mkdir_p(File.dirname(path))
    File.write(path, text, perm: text.start_with?("#!") ? 0o755 : 0o644)
  end
end

def run(*command, **options)
  output, status = Open3.capture2e(*command, **options)
  abort "#{command} failed:\n#{output}" unless status.success?
  output.force_encoding("UTF-8")
end

def expect(actual, wanted)
  abort "#{caller(1, 1).first}: wanted #{wanted.inspect}, but got:\n#{actual}" unless wanted === actual
end

def lay_out_gem(name, version, needs: [], platform: "ruby")
  folder = "#{HERE}/sources/#{name}-#{version}-#{platform}"
  write "#{folder}/lib/#{name}.rb" => "#{name.upcase} = '#{version} for #{platform}'\n",
        "#{folder}/bin/#{name}" => "#!/usr/bin/env ruby\nrequire '#{name}'\nputs \"\#{#{name.upcase}} on \#{RUBY_ENGINE}\"\n",
        "#{folder}/#{name}.gemspec" => <<~RUBY
          Gem::Specification.new("#{name}", "#{version}") do |spec|
            spec.summary, spec.authors, spec.platform = "A sample", ["Tancho"], "#{platform}"
            spec.files, spec.executables = ["lib/#{name}.rb"], ["#{name}"]
            #{needs}.each { spec.add_dependency(it, ">= 1") }
          end
        RUBY
  folder
end

def publish(name, version, **details)
  file = "#{HERE}/served/#{name}-#{version}-#{details[:platform]}.gem"
  run "gem", "build", "#{name}.gemspec", "--output", file, chdir: lay_out_gem(name, version, **details)
end

FileUtils.mkdir_p(%w[home served tools links])
write "tools/git" => "#!/bin/sh\nPATH=/usr/bin:/bin exec '#{ARGV[0]}' \"$@\"\n" if ARGV[0]
ENV.update("HOME" => "#{HERE}/home", "PATH" => "#{BIN}:#{HERE}/tools", "LC_ALL" => "C.UTF-8")
server = GemServer.new("#{HERE}/served")
write "home/.gemrc" => ":sources:\n- #{server.url}\n:prevent_update_suggestion: true\n"

# The commands, also through links.
expect run("ruby", "-e", "print RUBY_ENGINE, ' ', RbConfig.ruby"), "tancho #{BIN}/ruby"
%w[ruby rake].each { File.symlink("#{BIN}/#{it}", "links/#{it}") }
expect run({ "PATH" => "" }, "links/rake", "--version"), /rake, version 13/
expect run({ "PATH" => "" }, "links/ruby", "-rcsv", "-e", "print [1, 2].to_csv"), "1,2\n"

# RubyGems takes the source gem, though there is a binary for this platform.
publish "anvil", "1.0"
publish "anvil", "1.0", platform: Gem::Platform.local.to_s
publish "bellows", "1.0", needs: ["anvil"]
run "gem", "install", "bellows", "--no-document", "--clear-sources", "--source", server.url
expect run("anvil"), "1.0 for ruby on tancho\n"
expect run("gem", "list", "--local", "bellows"), /^bellows \(1\.0\)/
run "gem", "uninstall", "--executables", "bellows", "anvil"
expect File.exist?("#{BIN}/anvil"), false

# Over TLS, only a server that is trusted will do.
secure = GemServer.new("#{HERE}/served", certificate: "#{HERE}/server.pem")
fetch = ["gem", "install", "anvil", "--no-document", "--install-dir", "elsewhere", "--clear-sources", "--source", secure.url]
expect Open3.capture2e(*fetch).first, /certificate verify failed/
ENV["SSL_CERT_FILE"] = "#{HERE}/server.pem"
expect run(*fetch), /Successfully installed anvil-1\.0$/

# A project with a served gem, one from a folder and one from a repository.
if ARGV[0]
  repository = lay_out_gem("dolly", "1.0")
  identity = %w[-c user.name=Tancho -c user.email=tancho@example.test]
  [%w[init -q], %w[add .], [*identity, "commit", "-qm", "Start"]].each { run "git", *it, chdir: repository }
end
write "project/Gemfile" => <<~GEMFILE, "project/Rakefile" => <<~'RAKEFILE', "project/test/forge_test.rb" => <<~TEST
  source "#{secure.url}"
  gem "bellows"
  gem "chisel", path: #{lay_out_gem("chisel", "1.0").dump}
  #{"gem 'dolly', git: #{repository.dump}" if repository}
GEMFILE
  require "rake/testtask"
  # Rake does not quote the path of its own loader, which has a space here.
  Rake::TestTask.new { it.pattern, it.loader, it.libs = "test/*_test.rb", :direct, ["."] }
  task(:engines) do
    puts "rake on #{RUBY_ENGINE}"
    $stdout.flush
    sh "ruby", "-e", "puts 'child on ' + RUBY_ENGINE", verbose: false
    sh "bellows", verbose: false
  end
RAKEFILE
  require "test/unit"
  Bundler.require
  class ForgeTest < Test::Unit::TestCase
    def test_tools = assert_equal(["tancho", "1.0 for ruby"], [RUBY_ENGINE, CHISEL])
  end
TEST
%w[rake test-unit power_assert].each do |name|
  FileUtils.cp(Gem::Specification.find_by_name(name).cache_file, "served")
  File.write("project/Gemfile", "gem '#{name}', require: false\n", mode: "a")
end
Dir.chdir("project")
run "bundle", "install"
expect run("bundle", "exec", "rake", "engines"), "rake on tancho\nchild on tancho\n1.0 for ruby on tancho\n"
expect run("bundle", "exec", "rake", "test"), /1 tests, 1 assertions, 0 failures, 0 errors/
expect run("bundle", "exec", "dolly"), "1.0 for ruby on tancho\n" if repository
run "bundle", "binstubs", "bellows"
expect run("bin/bellows"), "1.0 for ruby on tancho\n"

publish "bellows", "1.1", needs: ["anvil"]
run "bundle", "update", "bellows"
expect run("bundle", "exec", "bellows"), "1.1 for ruby on tancho\n"

# CRuby would have locked the binary alone. That lockfile is deployed as it is.
binary = "anvil (1.0-#{Gem::Platform.local})"
checksum = Digest::SHA256.file("#{HERE}/served/anvil-1.0-#{Gem::Platform.local}.gem").hexdigest
lockfile = File.read("Gemfile.lock").sub(/^PLATFORMS\n.*?\n\n/m, "PLATFORMS\n  #{Gem::Platform.local}\n\n")
lockfile = lockfile.sub(/(?:^    anvil \(.*\n)+/, "    #{binary}\n")
lockfile = lockfile.sub(/(?:^  anvil \(.*\n)+/, "  #{binary} sha256=#{checksum}\n")
File.write("Gemfile.lock", lockfile)
[{ "BUNDLE_DEPLOYMENT" => "true" }, {}].each do |settings|
  run settings, "bundle", "install"
  expect run(settings, "bundle", "exec", "anvil"), "1.0 for ruby on tancho\n"
  expect File.read("Gemfile.lock"), lockfile
end
expect Dir.children("vendor/bundle"), ["tancho"]

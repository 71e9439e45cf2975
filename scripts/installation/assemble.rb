# Puts the running Tancho and the library that it borrows into one folder. `scripts/install` runs this.
begin
  require "fileutils"
rescue LoadError => error
  abort "scripts/install: #{error.message}"
end

ROOT = File.expand_path("../..", __dir__)
SOURCE = RbConfig::CONFIG
VERSION = SOURCE["ruby_version"]
GEMS = "#{SOURCE["rubylibprefix"]}/gems/#{VERSION}"

# The gems that come with Ruby 4.0. Others in its gem folder are its user's.
BUNDLED = %w[
  abbrev base64 benchmark bigdecimal csv debug drb fiddle getoptlong irb logger matrix minitest mutex_m net-ftp net-imap
  net-pop net-smtp nkf observer ostruct power_assert prime pstore racc rake rbs rdoc readline reline repl_type_completor
  resolv-replace rexml rinda rss syslog test-unit typeprof
].freeze

# Copies the files that match, apart from those that were compiled for CRuby.
def copy(from, to, pattern, except: [])
  (Dir.glob(pattern, File::FNM_DOTMATCH, base: from) - except).each do |path|
    next if !File.file?("#{from}/#{path}") || path.match?(%r{\.s?o\z|/ext/.*Makefile\z})
    FileUtils.mkdir_p(File.dirname("#{to}/#{path}"))
    FileUtils.install("#{from}/#{path}", "#{to}/#{path}", mode: File.executable?("#{from}/#{path}") ? 0o755 : 0o644)
  end
end

def copy_executable(prefix)
  FileUtils.mkdir_p(["#{prefix}/bin", "#{prefix}/lib"])
  FileUtils.install(RbConfig.ruby, "#{prefix}/bin/tancho", mode: 0o755)
  File.symlink("tancho", "#{prefix}/bin/ruby")
  File.write("#{prefix}/lib/tancho-installation", "#{RUBY_DESCRIPTION}\n")
end

def copy_standard_library(prefix)
  theirs = ["#{File.basename(SOURCE["archdir"])}/rbconfig.rb", "rubygems/defaults/operating_system.rb"]
  copy(SOURCE["rubylibdir"], "#{prefix}/lib/ruby/#{VERSION}", "**/*", except: theirs)
end

def copy_gems(prefix)
  home = "#{prefix}/lib/ruby/gems/#{VERSION}"
  specifications = ->(pattern) { Dir.glob("specifications/#{pattern}.gemspec", base: GEMS) }
  oldest = BUNDLED.filter_map do |name|
    specifications.call("#{name}-[0-9]*").min_by { it.scan(/\d+/).map(&:to_i) } ||
      warn("scripts/install: #{GEMS} lacks the bundled gem #{name}, so the installation will too")
  end
  (specifications.call("default/*") + oldest).each do |file|
    gem = File.basename(file, ".gemspec")
    # The mark of CRuby's build tells RubyGems that the gem's Ruby half can be used.
    [file, "gems/#{gem}/**/*", "cache/#{gem}.gem", "extensions/*/#{VERSION}{,-static}/#{gem}/gem.build_complete"]
      .each { copy(GEMS, home, it) }
  end
end

def copy_documents(prefix)
  copy(ROOT, "#{prefix}/share/doc/tancho", "{README.md,CHANGELOG.md,LICENSE-*,docs/*}")
  # Not every package keeps Ruby's licence, but gems that left its standard library carry the same two files.
  folders = [*Dir.glob("share/{doc,licenses}/ruby*", base: SOURCE["prefix"]).map { "#{SOURCE["prefix"]}/#{it}" },
             *Dir.glob("gems/{#{BUNDLED.join(",")}}-*", base: GEMS).map { "#{GEMS}/#{it}" }]
  holder = folders.find { |folder| %w[COPYING BSDL].all? { File.file?("#{folder}/#{it}") } }
  abort "scripts/install: Ruby's licence (COPYING and BSDL) is not in #{SOURCE["prefix"]}" unless holder
  copy(holder, "#{prefix}/share/doc/ruby", "{COPYING,BSDL,LEGAL}")
end

destination = File.expand_path(ARGV.fetch(0))
if File.exist?(destination) && !Dir.empty?(destination)
  abort "scripts/install: #{destination} is not empty; remove it, or choose another folder"
end
unless File.file?("#{SOURCE["rubylibdir"]}/rubygems.rb") && File.directory?("#{GEMS}/specifications/default")
  abort "scripts/install: the Ruby in #{SOURCE["prefix"]} keeps RubyGems apart; name a complete one in TANCHO_RUBY"
end

# Nothing is at the destination until all of it is.
draft = "#{destination}.#{Process.pid}.partial"
begin
  copy_executable(draft)
  copy_standard_library(draft)
  copy_gems(draft)
  copy_documents(draft)
  system("#{draft}/bin/ruby", "#{__dir__}/finish.rb", exception: true)
  File.rename(draft, destination)
rescue SystemCallError => error
  abort "scripts/install: #{error.message}"
ensure
  FileUtils.rm_rf(draft)
end
puts "Installed #{RUBY_DESCRIPTION} in #{destination}"

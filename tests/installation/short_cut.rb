# Generates sets of gems, and requires the same files with RubyGems loaded first and without. GEM_HOME is a link to
# each set in turn. This process requires nothing, so that its children start afresh.
NAMES = %w[amber birch cedar dune elm shellwords].freeze
VERSIONS = %w[0.9 1.0 1.0.0 1.2.3 1.10.0 2.0.0 2.1.0.rc1].freeze
REQUIREMENTS = [">= 0", ">= 0", ">= 0", ">= 0.9", "~> 1.0", "~> 1.2.0", "< 2", "<= 1.2.3", "> 1", "!= 1.0", "= 1"].freeze

def write(path, text)
  path.split("/")[..-2].inject(".") { |parent, name| "#{parent}/#{name}".tap { Dir.mkdir(it) unless Dir.exist?(it) } }
  File.write(path, text)
end

def install(home, name, version, random)
  platform = random.rand < 0.05 ? %w[java x86_64-linux].sample(random:) : "ruby"
  full_name = [name, version, *(platform unless platform == "ruby")].join("-")
  needs = [*NAMES.drop(NAMES.index(name) + 1), "tsort"].select { random.rand < 0.25 }
  files = [name, "#{name}/part", "shared"].select { it == name || random.rand < 0.4 }
  body = "$trail << #{full_name.dump}\n#{needs.select { random.rand < 0.7 }.map { "require #{it.dump}\n" }.join}"
  files.each { write("#{home}/gems/#{full_name}/lib/#{it}.rb", body) }
  extension = random.rand < 0.05
  write("#{home}/specifications/#{full_name}.gemspec", <<~SPEC)
    # -*- encoding: utf-8 -*-
    # stub: #{name} #{version} #{platform} lib
    #{"# stub: extconf.rb" if extension}
    Gem::Specification.new do |s|
      s.name, s.version, s.platform, s.summary = #{[name, version, platform, "A sample"].inspect}
      s.extensions = #{extension ? '["extconf.rb"]' : "[]"}
      #{needs.map { "s.add_runtime_dependency(%q<#{it}>.freeze, [#{REQUIREMENTS.sample(random:).dump}])" }.join("\n")}
    end
  SPEC
end

# What the requires did, and whether they needed RubyGems.
def observe(features, rubygems:)
  IO.popen("-") do |child|
    next Marshal.load(child.read) if child
    $trail = []
    $stderr.reopen("warnings", "a")
    require "rubygems" if rubygems
    results = features.map do |feature|
      require feature
    rescue LoadError => error
      error.class.name
    end
    needed = $LOADED_FEATURES.any? { it.end_with?("/rubygems.rb") }
    folders = $LOAD_PATH.dup
    active = Gem.loaded_specs.values.map(&:full_name).sort
    $stdout.write(Marshal.dump([{ results:, trail: $trail, folders:, active:, later: $LOAD_PATH.dup }, needed]))
    $stdout.flush
    exit!(0)
  end
end

rounds = Integer(ARGV.fetch(0, 80))
short = rounds.times.count do |seed|
  random = Random.new(seed)
  NAMES.each do |name|
    counts = name == "shellwords" ? [0, 0, 0, 1] : [0, 1, 1, 1, 1, 1, 1, 1, 2, 3]
    VERSIONS.sample(counts.sample(random:), random:).each { install("set#{seed}", name, it, random) }
  end
  File.unlink("current") if File.symlink?("current")
  File.symlink("set#{seed}", "current")
  features = [*NAMES, *NAMES.map { "#{it}/part.rb" }, "shared", "absent", "tsort"].sample(3, random:)
  (expected,), (actual, needed) = [true, false].map { observe(features, rubygems: it) }
  abort "seed #{seed}, #{features}:\nRubyGems:  #{expected}\nshort cut: #{actual}" unless actual == expected
  !needed && actual[:trail].any?
end
puts "The short cut alone activated the gems in #{short} of #{rounds} sets."
abort "That is too few to test it." if short < rounds / 8

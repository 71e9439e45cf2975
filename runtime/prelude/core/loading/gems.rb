# Activates installed gems as RubyGems would, without the cost of loading it. A gem is a Hash.
# not yet closed
module Primitive::Loading
  def self.gem_homes
    version = Primitive::Loading.api_version
    base, prefix = Primitive::Loading.installation.values_at(:base, :prefix)
    home = ENV["HOME"]
    defaults = home ? ["#{home}/.gem/ruby/#{version}"] : []
    defaults << "#{ENV["XDG_DATA_HOME"] || "#{home}/.local/share"}/gem/ruby/#{version}" if home
    defaults << "#{base}/gems/#{version}" if base
    if prefix == "/usr"
      defaults.push("/var/lib/gems/#{version}", *["all", version].map { "/usr/share/rubygems-integration/#{it}" })
    end
    path = ENV.fetch("GEM_PATH", "")
    listed = path.empty? || path.end_with?(":") ? path.split(":") + defaults : path.split(":")
    [ENV["GEM_HOME"] || (base && "#{base}/gems/#{version}"), *listed].compact.reject(&:empty?).uniq
  end

  def self.gems
    Primitive.state[:library_gems] ||= Primitive::Loading.gem_homes.flat_map do |home|
      full_names("#{home}/specifications").filter_map { |full_name| read_gem(home, full_name) }
    end
  end

  def self.full_names(folder)
    names = File.directory?(folder) && File.readable?(folder) ? Dir.children(folder).sort : []
    names.filter_map { |name| name.delete_suffix(".gemspec") if name.end_with?(".gemspec") }
  end

  # The folders of pure-Ruby gems that are newer than the standard library's own copies.
  def self.upgraded_folders
    folder = "#{Primitive::Loading.installation[:base]}/gems/#{Primitive::Loading.api_version}/specifications/default"
    shipped = full_names(folder).to_h { |full_name| full_name.rpartition("-").values_at(0, 2) }
    upgrades = Primitive::Loading.gem_homes.flat_map do |home|
      full_names("#{home}/specifications").filter_map do |full_name|
        name, _, version = full_name.rpartition("-")
        read_gem(home, full_name) if shipped.key?(name) && compare_versions(version, shipped[name]) > 0
      end
    end
    upgrades.reject! { |gem| gem[:has_extension] }
    upgrades.group_by { |gem| gem[:name] }.values.flat_map { |gems| newest(gems)[:folders] }
  end

  # RubyGems starts each specification with a comment that sums it up.
  def self.read_gem(home, full_name)
    specification = "#{home}/specifications/#{full_name}.gemspec"
    _, stub, rest = File.binread(specification, 400).to_s.split("\n", 3)
    return unless stub&.start_with?("# stub: ")
    name, version, _platform, paths = stub.force_encoding("UTF-8").delete_prefix("# stub: ").split(" ", 4)
    folders = paths.to_s.split("\0").map { |path| path.start_with?("/") ? path : "#{home}/gems/#{full_name}/#{path}" }
    { name:, version:, folders:, specification:, home:, full_name:, has_extension: rest&.start_with?("# stub: ") }
  rescue SystemCallError
    nil
  end

  def self.active_gems = Primitive.state[:library_active_gems] ||= {}

  def self.activate_gem_with(feature)
    holders = Primitive::Loading.gems.select do |gem|
      !Primitive::Loading.active_gems.key?(gem[:name]) && gem[:folders].any? { |folder| holds?(folder, feature) }
    end
    return check_extensions(feature) if holders.empty?
    name = holders.map { |gem| gem[:name] }.min
    activate_gem(newest(holders.select { |gem| gem[:name] == name }), feature)
    true
  end

  def self.check_extensions(feature)
    native = feature.end_with?(".so") ? feature : "#{feature}.so"
    Primitive::Loading.active_gems.each_value do |gem|
      next if Dir.glob("extensions/*/*/#{gem[:full_name]}/#{native}", base: gem[:home]).empty?
      refuse(feature, "the gem #{gem[:name]} needs a C extension, which Tancho cannot load")
    end
    false
  end

  def self.newest(gems)
    releases = gems.reject { |gem| gem[:version].match?(/[a-zA-Z]/) }
    (releases.empty? ? gems : releases).max { |a, b| compare_versions(a[:version], b[:version]) }
  end

  def self.activate_gem(gem, feature)
    Primitive::Loading.active_gems[gem[:name]] = gem
    File.binread(gem[:specification]).scan(/add_runtime_dependency\(%q<(.+?)>.*?\[(.*?)\]/) do |name, list|
      activate_dependency(name, list.scan(/"(.+?)"/).flatten, gem, feature)
    end
    Primitive::Loading.add_standard_folders
    $LOAD_PATH.insert($LOAD_PATH.index(Primitive::Loading.folders.first) || $LOAD_PATH.size, *gem[:folders])
  rescue LoadError
    Primitive::Loading.active_gems.delete(gem[:name])
    raise
  end

  def self.activate_dependency(name, requirements, dependent, feature)
    fits = ->(gem) { requirements.all? { |requirement| satisfies?(gem[:version], requirement) } }
    wanted = "the gem #{dependent[:full_name]} needs #{name} (#{requirements.join(", ")})"
    if (active = Primitive::Loading.active_gems[name])
      return fits.call(active) || refuse(feature, "#{wanted}, but #{active[:full_name]} is already in use")
    end
    best = newest(Primitive::Loading.gems.select { |gem| gem[:name] == name && fits.call(gem) })
    return activate_gem(best, feature) if best
    return if Primitive::Loading.resolve_feature(name.tr("-", "/"))
    return if Primitive::Loading.folders.any? { |folder| holds?(folder, name.tr("-", "/")) }
    return if name == "ruby2_keywords" || name == "english" || name == "set"
    refuse(feature, "#{wanted}, which is not installed")
  end

  def self.version_parts(version)
    version.gsub("-", ".pre.").scan(/\d+|[a-zA-Z]+/).map { |part| part.match?(/\d/) ? part.to_i : part }
  end

  # Letters mark a prerelease, which comes before any number.
  def self.compare_versions(left, right)
    left, right = version_parts(left), version_parts(right)
    [left.size, right.size].max.times do |index|
      a, b = left[index] || 0, right[index] || 0
      order = (a <=> b) || (String === a ? -1 : 1)
      return order unless order == 0
    end
    0
  end

  def self.satisfies?(version, requirement)
    operator, bound = requirement.include?(" ") ? requirement.split(" ", 2) : ["=", requirement]
    order = compare_versions(version, bound)
    return order.__send__(operator == "=" ? :== : operator, 0) unless operator == "~>"
    fixed = version_parts(bound).take_while { |part| Integer === part }
    fixed.pop if fixed.size > 1
    order >= 0 && (version_parts(version) + [0] * fixed.size).first(fixed.size) == fixed
  end
end

module Kernel
  private

  def gem(name, *requirements)
    require "rubygems"
    gem(name, *requirements)
  end
end

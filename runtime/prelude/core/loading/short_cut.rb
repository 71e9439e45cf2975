# Activates gems without the cost of loading RubyGems, where there is no choice to make. Otherwise it starts RubyGems.
# The `activate_` methods answer whether `require` should search again.
module Primitive::Gems
  def self.start = !!::Gem

  def self.prepare_for_double = deferred? && Primitive::Loading.resolve_feature_path("rubygems.rb") && start

  def self.active = Primitive.state[:active_gems] ||= {}

  # What was required from the standard library, for RubyGems to learn of later.
  def self.standard_features = Primitive.state[:standard_features] ||= []

  # Whether the system's packagers or the environment have changed how RubyGems chooses.
  def self.customised?
    Primitive.state.fetch(:gems_customised) do
      settings = environment.keys.any? { |name| name.start_with?("GEM_SKIP", "GEM_VENDOR", "GEM_REQUIREMENT_") }
      packaged = Primitive::Loading.resolve_feature_path("rubygems/defaults/operating_system.rb")
      Primitive.state[:gems_customised] = settings || !!packaged
    end
  end

  # Called when the standard library has the feature.
  def self.activate_upgrade(feature)
    return start if customised?
    stem = feature.delete_suffix(".rb").delete_suffix(".so").b
    return start if upgradable_files.include?("#{stem}.rb\"") || upgradable_files.include?("#{stem}.so\"")
    standard_features << feature
    false
  end

  # Called when nothing on the load path has the feature.
  def self.activate_holder(feature)
    return start if customised?
    first = installed.sort_by { |gem| gem[:name] }.find { |gem| may_hold?(gem, feature) } or return false
    holders = named(first[:name]).select { |gem| gem[:default] || may_hold?(gem, feature) }
    return start if active.key?(first[:name]) || !holders.all? { |gem| plain?(gem) && !gem[:default] }
    newest = holders.max_by { |gem| numbers(gem[:version]) }
    plan = holders.one? { |gem| numbers(gem[:version]) == numbers(newest[:version]) } && plan(newest, active.dup, [])
    # Another thread may have loaded RubyGems while this one was reading.
    return start if !plan || Primitive.state[:rubygems_require]
    plan.each_value { |gem| activate(gem) unless active.key?(gem[:name]) }
    true
  end

  # Whether it is a release for any platform, with nothing to build.
  def self.plain?(gem)
    found = summary(gem)
    return false unless found && found[:platform] == "ruby" && found[:version] == gem[:version] && numbers(gem[:version])
    gem[:default] || !found[:has_extensions] || bare_of_builds?(gem)
  end

  def self.bare_of_builds?(gem)
    builds = builds(gem[:home], "#{gem[:name]}-#{gem[:version]}")
    needs_no_build?(gem[:name], gem[:version]) && builds.none? { |folder| folder.include?("/#{extension_api_version}/") }
  end

  # Adds the gem to `chosen`, after those that it needs. Nil unless exactly one version suits each.
  def self.plan(gem, chosen, trail)
    return if trail.include?(gem[:name])
    dependencies(gem).each do |name, requirements|
      candidates = chosen.key?(name) ? [chosen[name]] : named(name)
      return unless candidates.all? { |candidate| plain?(candidate) }
      return unless requirements.all? { |requirement| numbers(requirement.split(" ", 2)[1].to_s) }
      suited = candidates.select { |candidate| requirements.all? { satisfies?(numbers(candidate[:version]), it) } }
      return unless suited.size == 1 && (chosen.key?(name) || plan(suited.first, chosen, [*trail, gem[:name]]))
    end
    chosen.update(gem[:name] => gem)
  end

  def self.activate(gem)
    active[gem[:name]] = gem
    return if gem[:default]
    folders = summary(gem)[:folders].each { |folder| Primitive::Loading.note_gem_folder(folder) }
    place = $LOAD_PATH.index { |entry| String === entry && entry.instance_variable_defined?(:@gem_prelude_index) }
    $LOAD_PATH.insert(place || 0, *folders)
  end

  # Without trailing zeros, so that arrays compare as versions do. Nil for a prerelease.
  def self.numbers(version)
    return unless version.match?(/\A\d+(?:\.\d+)*\z/)
    parts = version.split(".").map { |part| part.to_i }
    parts.pop while parts.last == 0
    parts
  end

  def self.satisfies?(version, requirement)
    operator, bound = requirement.split(" ", 2)
    order = version <=> numbers(bound)
    return operator == "!=" ? order != 0 : operator.include?("=><"[order]) unless operator == "~>"
    fixed = bound.split(".").map { |part| part.to_i }
    fixed.pop if fixed.size > 1
    order >= 0 && fixed.each_index.all? { |index| (version[index] || 0) == fixed[index] }
  end
end

module Kernel
  private

  def gem(gem_name, *requirements)
    Primitive::Gems.start
    dispatch(self).gem(gem_name, *requirements)
  end
end

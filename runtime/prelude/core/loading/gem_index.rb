# The installed gems, read from their specifications without running those. A gem is a Hash.
# Nothing here may match a regexp other than by `match?`, which would change the `$~` of whoever called `require`.
module Primitive::Gems
  # [name, version] for each specification in the folder. The version may end in a platform.
  def self.specifications_in(folder)
    Dir.children(folder).filter_map do |file|
      next unless file.end_with?(".gemspec") && file.valid_encoding?
      words = file.delete_suffix(".gemspec").split("-")
      start = (1...words.size).find { |index| words[index].match?(/\A\d+(?:\.\w+)*\z/) } || words.size
      [words[...start].join("-"), words[start..].join("-")]
    end
  rescue SystemCallError
    []
  end

  def self.list(home, folder)
    specifications_in("#{home}/#{folder}").map do |name, version|
      { name:, version:, home:, file: "#{home}/#{folder}/#{name}-#{version}.gemspec" }
    end
  end

  def self.installed = Primitive.state[:installed_gems] ||= homes.flat_map { |home| list(home, "specifications") }

  def self.defaults
    Primitive.state[:default_gems] ||= list(shipped_home, "specifications/default").each { it[:default] = true }
  end

  def self.named(name) = (installed + defaults).select { |gem| gem[:name] == name }

  # The text of the default gems' specifications, for those that are installed in another version too.
  def self.upgradable_files
    Primitive.state[:upgradable_files] ||= begin
      names = installed.to_h { |gem| [gem[:name], true] }
      defaults.filter_map { |gem| File.binread(gem[:file]) if names.key?(gem[:name]) }.join
    end
  end

  # RubyGems starts each specification with comments that sum it up. Nil if this one has none.
  def self.summary(gem)
    gem[:summary] ||= begin
      _, stub, rest = File.binread(gem[:file], 1024).to_s.force_encoding(Encoding::UTF_8).scrub.split("\n", 3)
      mark, name, version, platform, paths = stub.to_s.delete_prefix("# ").split(" ", 5)
      return unless mark == "stub:" && name == gem[:name] && paths && rest
      folders = paths.split("\0").map { |path| File.join(gem[:home], "gems", "#{name}-#{gem[:version]}", path) }
      { version:, platform:, folders:, has_extensions: rest.start_with?("# stub: ") }
    end
  rescue SystemCallError
    nil
  end

  def self.may_hold?(gem, feature)
    found = summary(gem) or return true
    folders = found[:folders]
    folders += builds(gem[:home], "#{gem[:name]}-#{gem[:version]}") if found[:has_extensions]
    stem = feature.delete_suffix(".o")
    folders.any? { |folder| ["", ".rb", ".so"].any? { |extension| File.file?("#{folder}/#{stem}#{extension}") } }
  end

  # [name, requirements] for each gem that this one needs to run.
  def self.dependencies(gem)
    File.binread(gem[:file]).split(".add_runtime_dependency(%q<").drop(1).map do |text|
      name, _, rest = text.partition(">")
      list = rest.partition("[").last.partition("]").first
      [name.force_encoding(Encoding::UTF_8), list.split(",").map { |item| item.split('"')[1].to_s }]
    end
  end
end

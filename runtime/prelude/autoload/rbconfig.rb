# defines: RbConfig
module RbConfig
  installation = Primitive::Loading.installation
  prefix, base, standard, native, version = installation.values_at(:prefix, :base, :standard, :native, :version)
  command = installation[:own] ? "#{prefix}/bin/ruby" : installation[:executable]
  major, minor, teeny = RUBY_VERSION.split(".")
  cpu, os = RUBY_PLATFORM.split("-")

  # A bare binary has no tree of its own: the folders of libraries are those of the Ruby that it borrows from.
  TOPDIR = (prefix if installation[:own])
  DESTDIR = ""

  settings = {
    "MAJOR" => major, "MINOR" => minor, "TEENY" => teeny, "PATCHLEVEL" => RUBY_PATCHLEVEL.to_s,
    "RUBY_PROGRAM_VERSION" => RUBY_VERSION, "RUBY_API_VERSION" => "#{major}.#{minor}", "ruby_version" => version,
    "RUBY_BASE_NAME" => "ruby", "RUBY_SO_NAME" => "tancho", "RUBYW_INSTALL_NAME" => "", "rubyw_install_name" => "",
    "RUBY_INSTALL_NAME" => File.basename(command), "ruby_install_name" => File.basename(command),
    "arch" => RUBY_PLATFORM, "sitearch" => RUBY_PLATFORM, "platform" => RUBY_PLATFORM, "CROSS_COMPILING" => "no",
    "DESTDIR" => "", "prefix" => prefix, "exec_prefix" => prefix, "bindir" => File.dirname(command),
    "sbindir" => "#{prefix}/sbin", "libexecdir" => "#{prefix}/libexec", "includedir" => "#{prefix}/include",
    "libdir" => File.dirname(base), "libdirname" => "libdir", "datarootdir" => "#{prefix}/share",
    "datadir" => "#{prefix}/share", "mandir" => "#{prefix}/share/man", "ridir" => "#{prefix}/share/ri",
    "sysconfdir" => prefix == "/usr" ? "/etc" : "#{prefix}/etc", "localstatedir" => "#{prefix}/var",
    "rubylibprefix" => base, "rubylibdir" => standard, "archdir" => native, "rubyarchdir" => native, "topdir" => native,
    "EXEEXT" => "", "EXECUTABLE_EXTS" => "", "DLEXT" => "so", "SOEXT" => "so", "OBJEXT" => "o", "LIBEXT" => "a",
    "ENABLE_SHARED" => "no", "LIBRUBY" => "libtancho-static.a", "LIBRUBY_SO" => "libtancho.so",
    "LIBPATHENV" => "LD_LIBRARY_PATH", "PATH_SEPARATOR" => ":", "SHELL" => "/bin/sh", "NULLCMD" => ":",
    "CC" => "cc", "AR" => "ar", "STRIP" => "strip -S -x", "configure_args" => "", "THREAD_MODEL" => "pthread",
    "UNICODE_VERSION" => "17.0.0", "UNICODE_EMOJI_VERSION" => "17.0"
  }
  %w[build host target].each do |role|
    settings.update(role => "#{cpu}-unknown-#{os}-gnu", "#{role}_cpu" => cpu, "#{role}_vendor" => "unknown")
    settings.update("#{role}_os" => role == "target" ? os : "#{os}-gnu", "#{role}_alias" => "")
  end
  %w[site vendor].each do |kind|
    settings["#{kind}dir"] = "#{base}/#{kind}_ruby"
    settings["#{kind}libdir"] = "#{base}/#{kind}_ruby/#{version}"
    settings["#{kind}archdir"] = "#{base}/#{kind}_ruby/#{version}/#{RUBY_PLATFORM}"
  end
  compiles = Primitive::Loading.run_built_in("tancho/compiler_config")
  settings.update(Primitive::Extensions.compiler_config(settings)) if compiles
  CONFIG = settings.transform_values { it.dup }
  MAKEFILE_CONFIG = settings.transform_values { it.dup }
  Primitive::Extensions.write_headers_on_demand(CONFIG) if compiles

  def self.ruby = File.join(CONFIG["bindir"], CONFIG["ruby_install_name"])

  # Fills in `$(name)` and `${name}`, in place. `$(name:old=new)` also replaces the end of each word.
  def self.expand(text, config = CONFIG)
    expanded = text.gsub(/\$\$|\$\([^()]+\)|\$\{[^{}]+\}/) do |reference|
      next "$" if reference == "$$"
      name, _, rule = reference[2..-2].partition(":")
      next reference unless config[name]
      value = expand(config[name].dup, config.except(name))
      old, equals, new = rule.partition("=")
      equals.empty? ? value : value.gsub(/#{Regexp.quote(old)}(?=\s|\z)/) { new }
    end
    expanded == text ? text : text.replace(expanded)
  end

  # Changes a setting, and those that are written in terms of it. Returns their names, or nil if nothing changed.
  def self.fire_update!(key, value, templates = MAKEFILE_CONFIG, config = CONFIG)
    return if templates[key] == value
    templates[key] = value
    changed = [key]
    changed.each do |name|
      users = templates.select { |_, text| text.include?("$(#{name})") || text.include?("${#{name}}") }
      changed.concat(users.keys - changed)
    end
    changed.each { |name| config[name] = templates[name].dup }.each { |name| expand(config[name], config) }
  end
end

CROSS_COMPILING = nil unless defined?(CROSS_COMPILING)

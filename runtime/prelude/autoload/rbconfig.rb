# defines: RbConfig
# not yet closed
module RbConfig
  # Tancho is one executable, with no tree of its own.
  TOPDIR = nil

  executable = Primitive::Loading.executable
  major, minor, teeny = RUBY_VERSION.split(".")
  cpu, os = RUBY_PLATFORM.split("-")
  version = Primitive::Loading.api_version
  installation = Primitive::Loading.installation
  prefix = installation[:prefix] || File.dirname(executable, 2)
  base = installation[:base] || "#{prefix}/lib/ruby"
  standard = "#{base}/#{version}"
  native = installation[:native] || "#{standard}/#{RUBY_PLATFORM}"

  settings = {
    "MAJOR" => major, "MINOR" => minor, "TEENY" => teeny, "PATCHLEVEL" => RUBY_PATCHLEVEL.to_s,
    "RUBY_PROGRAM_VERSION" => RUBY_VERSION, "RUBY_API_VERSION" => "#{major}.#{minor}", "ruby_version" => version,
    "RUBY_BASE_NAME" => "ruby", "RUBY_SO_NAME" => "tancho",
    "RUBY_INSTALL_NAME" => File.basename(executable), "ruby_install_name" => File.basename(executable),
    "arch" => RUBY_PLATFORM, "sitearch" => RUBY_PLATFORM, "host_os" => "#{os}-gnu", "target_os" => os,
    "host_cpu" => cpu, "target_cpu" => cpu, "build_cpu" => cpu, "build_os" => "#{os}-gnu",
    "host_vendor" => "unknown", "target_vendor" => "unknown", "host" => "#{cpu}-unknown-#{os}-gnu",
    "build" => "#{cpu}-unknown-#{os}-gnu", "target" => "#{cpu}-unknown-#{os}-gnu", "CROSS_COMPILING" => "no",
    "prefix" => prefix, "exec_prefix" => prefix, "bindir" => File.dirname(executable), "libdir" => File.dirname(base),
    "datadir" => "#{prefix}/share", "mandir" => "#{prefix}/share/man", "ridir" => "#{prefix}/share/ri",
    "sysconfdir" => prefix == "/usr" ? "/etc" : "#{prefix}/etc", "libdirname" => "libdir",
    "rubylibprefix" => base, "rubylibdir" => standard, "archdir" => native, "rubyarchdir" => native, "topdir" => native,
    "EXEEXT" => "", "EXECUTABLE_EXTS" => "", "DLEXT" => "so", "SOEXT" => "so", "OBJEXT" => "o", "LIBEXT" => "a",
    "ENABLE_SHARED" => "no", "LIBRUBY" => "libtancho-static.a", "LIBRUBY_SO" => "libtancho.so",
    "LIBPATHENV" => "LD_LIBRARY_PATH", "PATH_SEPARATOR" => ":", "SHELL" => "/bin/sh", "NULLCMD" => ":",
    "CC" => "cc", "AR" => "ar", "STRIP" => "strip -S -x", "configure_args" => "",
    "UNICODE_VERSION" => "17.0.0", "UNICODE_EMOJI_VERSION" => "17.0"
  }
  %w[site vendor].each do |kind|
    settings["#{kind}dir"] = "#{base}/#{kind}_ruby"
    settings["#{kind}libdir"] = "#{base}/#{kind}_ruby/#{version}"
    settings["#{kind}archdir"] = "#{base}/#{kind}_ruby/#{version}/#{RUBY_PLATFORM}"
  end
  CONFIG = settings.transform_values(&:dup)
  MAKEFILE_CONFIG = settings.transform_values(&:dup)

  def self.ruby = File.join(CONFIG["bindir"], CONFIG["ruby_install_name"])

  # Fills in `$(name)` and `${name}`, in place.
  def self.expand(text, config = CONFIG)
    expanded = text.gsub(/\$\$|\$\(\w+\)|\$\{\w+\}/) do |reference|
      name = reference[2..-2]
      next "$" if reference == "$$"
      config.key?(name) ? expand(config[name].dup, config.except(name)) : reference
    end
    expanded == text ? text : text.replace(expanded)
  end
end

CROSS_COMPILING = nil unless defined?(CROSS_COMPILING)

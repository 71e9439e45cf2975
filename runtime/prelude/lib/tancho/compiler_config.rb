# What RbConfig tells mkmf, and other builders of C extensions.
module Primitive::Extensions
  def self.compiler_config(_config)
    cc, cxx = ENV.fetch("CC", "cc"), ENV.fetch("CXX", "c++")
    optflags, debugflags = "-O2 -fno-fast-math -fno-strict-aliasing -fno-plt", ""
    warnflags = "-Wall -Werror=implicit-function-declaration -Wno-unused-parameter -Wno-missing-field-initializers"
    cflags = "#{optflags} #{debugflags} #{warnflags}"
    {
      "CC" => cc, "CXX" => cxx, "CPP" => "#{cc} -E", "AR" => "ar", "ARFLAGS" => "rcD ", "AS" => "as", "LD" => "ld",
      "NM" => "nm", "RANLIB" => "ranlib", "STRIP" => "strip -S -x", "PKG_CONFIG" => "pkg-config", "CC_WRAPPER" => "",
      "GCC" => "yes", "GNU_LD" => "yes", "CC_VERSION" => "#{cc} --version", "CC_VERSION_MESSAGE" => "",
      "CFLAGS" => "#{cflags} -fPIC", "CXXFLAGS" => "#{optflags} -fPIC", "CPPFLAGS" => "", "DEFS" => "",
      "cflags" => cflags, "cxxflags" => "", "cppflags" => "", "optflags" => optflags, "debugflags" => debugflags,
      "warnflags" => warnflags, "WERRORFLAG" => "-Werror", "ARCH_FLAG" => "", "CCDLFLAGS" => "-fPIC",
      # Gems name libraries in $LDFLAGS, ahead of the archives that need them.
      "LDFLAGS" => "-L. -Wl,--no-as-needed",
      "DLDFLAGS" => "", "EXTDLDFLAGS" => "", "LIBS" => "-lm -lpthread", "DLDLIBS" => "-lc",
      "LDSHARED" => "#{cc} -shared", "LDSHAREDXX" => "#{cxx} -shared", "LINK_SO" => "\n$(POSTLINK)", "POSTLINK" => ":",
      "LIBRUBY" => "libtancho-static.a", "LIBRUBY_A" => "libtancho-static.a", "ENABLE_SHARED" => "no",
      "LIBRUBYARG" => "", "LIBRUBYARG_SHARED" => "", "LIBRUBYARG_STATIC" => "", "SOLIBS" => "", "MAINLIBS" => "",
      "LIBPATHFLAG" => "-L%1$-s", "RPATHFLAG" => "-Wl,-rpath,%1$-s", "OUTFLAG" => "-o ", "COUTFLAG" => "-o ",
      "CSRCFLAG" => "", "CPPOUTFILE" => "-o conftest.i", "ASMEXT" => "S", "EXPORT_PREFIX" => "", "SYMBOL_PREFIX" => "",
      "INSTALL" => "install -c", "INSTALL_PROGRAM" => "install -c", "INSTALL_SCRIPT" => "install -c",
      "INSTALL_DATA" => "install -c -m 644", "MAKEDIRS" => "mkdir -p", "MKDIR_P" => "mkdir -p", "CP" => "cp",
      "RM" => "rm -f", "RMALL" => "rm -fr", "RMDIR" => "rmdir --ignore-fail-on-non-empty", "LN_S" => "ln -s",
      "RMDIRS" => "rmdir --ignore-fail-on-non-empty -p", "TOUCH" => "touch"
    }.merge(header_settings(header_folder))
  end

  # An installation has the headers. A bare executable writes them to the user's cache when it first needs them.
  def self.header_folder
    installation = Primitive::Loading.installation
    return "#{installation[:prefix]}/include/ruby-#{installation[:version]}" if installation[:own]
    cache = ENV["XDG_CACHE_HOME"]
    cache = "#{ENV.fetch("HOME", "/nonexistent")}/.cache" unless cache&.start_with?("/")
    "#{cache}/tancho/include-#{headers_digest}"
  end

  # Whoever asks where the headers are expects to find them, and no other program should write to the cache.
  def self.write_headers_on_demand(config)
    return if File.exist?("#{config["rubyhdrdir"]}/ruby/ruby.h")
    withheld = %w[rubyhdrdir rubyarchhdrdir].to_h { |key| [key, config.delete(key)] }
    config.default_proc = proc do |asked, key|
      next unless withheld.key?(key)
      config.update(withheld).default_proc = nil
      require "tancho/headers"
      cache_headers
      asked[key] = config[key]
    end
  end

  def self.header_settings(folder)
    probe = "$(CC) -o conftest $(INCFLAGS) $(CPPFLAGS) $(CFLAGS) $(src) $(LIBPATH) $(LDFLAGS) $(ARCH_FLAG) " \
            "$(LOCAL_LIBS) $(LIBS) -x assembler $(hdrdir)/exports.s"
    settings = { "rubyhdrdir" => folder, "rubyarchhdrdir" => folder, "TRY_LINK" => probe }
    %w[site vendor].product(["", "arch"]) { |kind, arch| settings["#{kind}#{arch}hdrdir"] = "#{folder}/#{kind}_ruby" }
    settings
  end
end

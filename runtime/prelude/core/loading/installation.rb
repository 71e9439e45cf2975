# Finds an installed Ruby 4.0, whose pure-Ruby libraries are loaded in place.
module Primitive
  def self.library_api_version = "#{RUBY_VERSION[0, RUBY_VERSION.rindex(".")]}.0"

  # A Hash with the installation's folders, or else with the :problem.
  def self.library_installation = Primitive.state[:library_installation] ||= library_find_installation

  def self.library_find_installation
    chosen = ENV["TANCHO_RUBY"]
    chosen = nil if chosen&.empty?
    command = chosen && File.directory?(chosen) ? "#{chosen}/bin/ruby" : chosen || library_ruby_on_path
    return { problem: "no Ruby was found on PATH" } unless command
    return { problem: "there is no Ruby at #{command}" } unless File.file?(command)
    prefix = File.dirname(File.realpath(command), 2)
    found = library_layout(prefix) || (library_layout(library_ask_prefix(command)) if library_shim?(command))
    found || { problem: "#{command} is not Ruby #{library_api_version.delete_suffix(".0")}" }
  end

  def self.library_executable = File.readlink("/proc/self/exe")

  def self.library_ruby_on_path
    commands = ENV.fetch("PATH", "").split(":").map { |folder| "#{folder}/ruby" }
    commands.find { |path| File.file?(path) && File.executable?(path) && !File.identical?(path, "/proc/self/exe") }
  end

  # Version managers put a script, or a link to themselves, in Ruby's place.
  def self.library_shim?(command)
    !File.basename(File.realpath(command)).start_with?("ruby") || File.binread(command, 2) == "#!"
  end

  # In a thread, to leave $? alone.
  def self.library_ask_prefix(command)
    arguments = [command, "--disable=all", "-rrbconfig", "-e", "print RbConfig::CONFIG['prefix']"]
    Thread.new { IO.popen(arguments, err: File::NULL, &:read) rescue "" }.value
  end

  def self.library_layout(prefix)
    version = library_api_version
    standard = ["lib/ruby/#{version}", "lib64/ruby/#{version}"].map { |path| "#{prefix}/#{path}" }
    standard = standard.find { |folder| File.file?("#{folder}/rubygems.rb") || File.file?("#{folder}/optparse.rb") }
    return if prefix.empty? || !standard
    natives = ["#{standard}/#{RUBY_PLATFORM}", "#{standard}/#{RUBY_PLATFORM}-gnu", "#{standard}/#{RUBY_PLATFORM}-musl",
               "#{prefix}/lib/#{RUBY_PLATFORM}-gnu/ruby/#{version}"]
    { prefix:, base: File.dirname(standard), standard:, native: natives.find { |folder| File.directory?(folder) } }
  end

  # The folders that CRuby starts $LOAD_PATH with.
  def self.library_folders
    Primitive.state[:library_folders] ||= begin
      base, standard, native = library_installation.values_at(:base, :standard, :native)
      site = "#{base}/site_ruby/#{library_api_version}"
      optional = ["#{base}/site_ruby", "#{base}/vendor_ruby/#{library_api_version}", "#{base}/vendor_ruby"]
      base ? [site, *optional.select { |folder| File.directory?(folder) }, standard, *native] : []
    end
  end

  def self.library_add_standard_folders
    missing = library_folders - $LOAD_PATH
    $LOAD_PATH.concat(library_upgraded_folders - $LOAD_PATH) if missing.any? && !Primitive.state[:library_rubygems]
    $LOAD_PATH.concat(missing)
    !missing.empty?
  end

  def self.library_holds?(folder, feature)
    return File.file?("#{folder}/#{feature}") if feature.end_with?(".rb", ".so")
    File.file?("#{folder}/#{feature}.rb") || File.file?("#{folder}/#{feature}.so")
  end

  # Called when `require` finds nothing. True means that $LOAD_PATH has grown.
  def self.library_extend_load_path(feature)
    return library_add_standard_folders if library_folders.any? { |folder| library_holds?(folder, feature) }
    return true if !Primitive.state[:library_rubygems] && library_activate_gem_with(feature)
    library_refuse(feature, "Tancho does not have it yet") if %w[openssl ripper socket].include?(feature)
    library_explain_absence(feature) if library_standard_names.include?(feature[/\A[\w-]+/])
    false
  end

  def self.library_explain_absence(feature)
    problem = library_installation[:problem] or return
    cure = "put Ruby #{library_api_version.delete_suffix(".0")} on PATH, or name it in TANCHO_RUBY"
    library_refuse(feature, "it comes from an installed Ruby, but #{problem}; #{cure}")
  end

  def self.library_refuse(feature, reason)
    error = LoadError.new("cannot load such file -- #{feature} (#{reason})")
    Primitive.set_hidden(error, :"%path", feature)
    raise error
  end

  def self.library_standard_names
    %w[English abbrev base64 benchmark bundler cgi csv delegate did_you_mean drb erb fileutils find forwardable
       getoptlong ipaddr irb json logger matrix minitest mutex_m net observer open-uri open3 optionparser optparse
       ostruct prime pstore psych racc rake random rdoc reline resolv rexml rinda rss rubygems securerandom
       shellwords singleton tempfile timeout tmpdir tsort un unicode_normalize uri weakref yaml]
  end
end

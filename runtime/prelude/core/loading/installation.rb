# Finds an installed Ruby 4.0, whose pure-Ruby libraries are loaded in place.
# not yet closed
module Primitive::Loading
  def self.api_version = "#{RUBY_VERSION[0, RUBY_VERSION.rindex(".")]}.0"

  # A Hash with the installation's folders, or else with the :problem.
  def self.installation = Primitive.state[:library_installation] ||= Primitive::Loading.find_installation

  def self.find_installation
    chosen = ENV["TANCHO_RUBY"]
    chosen = nil if chosen&.empty?
    command = chosen && File.directory?(chosen) ? "#{chosen}/bin/ruby" : chosen || Primitive::Loading.ruby_on_path
    return { problem: "no Ruby was found on PATH" } unless command
    return { problem: "there is no Ruby at #{command}" } unless File.file?(command)
    prefix = File.dirname(File.realpath(command), 2)
    found = layout(prefix) || (layout(ask_prefix(command)) if shim?(command))
    found || { problem: "#{command} is not Ruby #{Primitive::Loading.api_version.delete_suffix(".0")}" }
  end

  def self.executable = File.readlink("/proc/self/exe")

  def self.ruby_on_path
    commands = ENV.fetch("PATH", "").split(":").map { |folder| "#{folder}/ruby" }
    commands.find { |path| File.file?(path) && File.executable?(path) && !File.identical?(path, "/proc/self/exe") }
  end

  # Version managers put a script, or a link to themselves, in Ruby's place.
  def self.shim?(command)
    !File.basename(File.realpath(command)).start_with?("ruby") || File.binread(command, 2) == "#!"
  end

  # In a thread, to leave $? alone.
  def self.ask_prefix(command)
    arguments = [command, "--disable=all", "-rrbconfig", "-e", "print RbConfig::CONFIG['prefix']"]
    Thread.new { IO.popen(arguments, err: File::NULL, &:read) rescue "" }.value
  end

  def self.layout(prefix)
    version = Primitive::Loading.api_version
    standard = ["lib/ruby/#{version}", "lib64/ruby/#{version}"].map { |path| "#{prefix}/#{path}" }
    standard = standard.find { |folder| File.file?("#{folder}/rubygems.rb") || File.file?("#{folder}/optparse.rb") }
    return if prefix.empty? || !standard
    natives = ["#{standard}/#{RUBY_PLATFORM}", "#{standard}/#{RUBY_PLATFORM}-gnu", "#{standard}/#{RUBY_PLATFORM}-musl",
               "#{prefix}/lib/#{RUBY_PLATFORM}-gnu/ruby/#{version}"]
    { prefix:, base: File.dirname(standard), standard:, native: natives.find { |folder| File.directory?(folder) } }
  end

  # The folders that CRuby starts $LOAD_PATH with.
  def self.folders
    Primitive.state[:library_folders] ||= begin
      base, standard, native = Primitive::Loading.installation.values_at(:base, :standard, :native)
      site = "#{base}/site_ruby/#{Primitive::Loading.api_version}"
      optional = ["#{base}/site_ruby", "#{base}/vendor_ruby/#{Primitive::Loading.api_version}", "#{base}/vendor_ruby"]
      base ? [site, *optional.select { |folder| File.directory?(folder) }, standard, *native] : []
    end
  end

  def self.add_standard_folders
    missing = Primitive::Loading.folders - $LOAD_PATH
    $LOAD_PATH.concat(Primitive::Loading.upgraded_folders - $LOAD_PATH) if missing.any? && !Primitive.state[:library_rubygems]
    $LOAD_PATH.concat(missing)
    !missing.empty?
  end

  def self.holds?(folder, feature)
    return File.file?("#{folder}/#{feature}") if feature.end_with?(".rb", ".so")
    File.file?("#{folder}/#{feature}.rb") || File.file?("#{folder}/#{feature}.so")
  end

  # Called when `require` finds nothing. True means that $LOAD_PATH has grown.
  def self.extend_load_path(feature)
    return Primitive::Loading.add_standard_folders if Primitive::Loading.folders.any? { |folder| holds?(folder, feature) }
    return true if !Primitive.state[:library_rubygems] && activate_gem_with(feature)
    refuse(feature, "Tancho does not have it yet") if %w[openssl ripper socket].include?(feature)
    explain_absence(feature) if Primitive::Loading.standard_names.include?(feature[/\A[\w-]+/])
    false
  end

  def self.explain_absence(feature)
    problem = Primitive::Loading.installation[:problem] or return
    cure = "put Ruby #{Primitive::Loading.api_version.delete_suffix(".0")} on PATH, or name it in TANCHO_RUBY"
    refuse(feature, "it comes from an installed Ruby, but #{problem}; #{cure}")
  end

  def self.refuse(feature, reason)
    error = LoadError.new("cannot load such file -- #{feature} (#{reason})")
    Primitive.set_hidden(error, :"%path", feature)
    raise error
  end

  def self.standard_names
    %w[English abbrev base64 benchmark bundler cgi csv delegate did_you_mean drb erb fileutils find forwardable
       getoptlong ipaddr irb json logger matrix minitest mutex_m net observer open-uri open3 optionparser optparse
       ostruct prime pstore psych racc rake random rdoc reline resolv rexml rinda rss rubygems securerandom
       shellwords singleton tempfile timeout tmpdir tsort un unicode_normalize uri weakref yaml]
  end
end

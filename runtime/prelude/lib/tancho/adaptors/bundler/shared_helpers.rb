# What a bundle's program starts stays on Tancho.
module Bundler::TanchoEnvironment
  private

  def set_path
    super
    folder = Primitive::Gems.installation[:own] ? RbConfig::CONFIG["bindir"] : folder_of_commands
    paths = ENV["PATH"].split(":")
    place = Primitive::Gems.installation[:own] ? 1 : 0
    Bundler::SharedHelpers.set_env("PATH", paths.insert(place, *folder).uniq.join(":"))
  end

  # RUBYOPT cannot hold a path with spaces. BUNDLER_SETUP, which is loaded first, has the exact one.
  def set_rubyopt
    return super unless bundler_ruby_lib.match?(/\s/)
    Bundler::SharedHelpers.set_env("RUBYOPT", (["-rbundler/setup"] | ENV["RUBYOPT"].to_s.split).join(" "))
  end

  # A bare binary is not called `ruby`, and the gems' commands may name another one. So a folder in the user's cache
  # gets a `ruby`, and a stand-in for each command. It is named for what it holds, and never changed.
  def folder_of_commands
    scripts = ruby_scripts(["#{Bundler.bundle_path}/bin", *Primitive::Gems.command_folders])
    key = [RbConfig.ruby, *interpreter_names, *scripts].join("\0").each_byte.inject(0) { |sum, byte| (sum * 257 + byte) % (2**53 - 111) }
    folder = "#{Gem.cache_home}/tancho/commands/#{key.to_s(36)}"
    write_commands(folder, scripts) unless File.directory?(folder)
    folder
  rescue SystemCallError => error
    dispatch(Bundler.ui).warn "A `ruby` that this program starts may not be Tancho: #{error.message}"
    nil
  end

  # Generated scripts, such as Rails' and Bundler's, ask `env` for the executable's own name.
  def interpreter_names = ["ruby", File.basename(RbConfig.ruby)].uniq

  def ruby_scripts(folders)
    paths = folders.flat_map { |folder| Dir.glob("*", base: folder).map { "#{folder}/#{it}" } }
    scripts = paths.select { File.size?(it)&.<(4096) && Primitive::Gems.interpreter_options(it) == [] }
    scripts.reject! { interpreter_names.include?(File.basename(it)) }
    scripts.uniq { File.basename(it) }
  end

  def write_commands(folder, scripts)
    require "bundler/vendored_fileutils"
    Bundler::FileUtils.mkdir_p(draft = "#{folder}.#{Process.pid}")
    interpreter_names.each { File.symlink(RbConfig.ruby, "#{draft}/#{it}") }
    scripts.each { File.write("#{draft}/#{File.basename(it)}", "#!/usr/bin/env ruby\nload #{it.dump}\n", perm: 0o755) }
    File.rename(draft, folder)
  rescue Errno::ENOTEMPTY
    Bundler::FileUtils.rm_rf(draft)
  end
end

Bundler::SharedHelpers.singleton_class.prepend(Bundler::TanchoEnvironment)

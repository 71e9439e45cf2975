# A `#!` line cannot hold a path with spaces, nor follow an installation that is moved. A few lines of shell can.
module Gem::TanchoCommands
  def shebang(command)
    line = super
    start = "#!#{Gem.ruby}"
    is_beside_ruby = Primitive::Gems.installation[:own] && File.identical?(bin_dir, RbConfig::CONFIG["bindir"])
    return line unless line.start_with?(start) && (is_beside_ruby || RbConfig.ruby.match?(/\s/))
    quoted = "'#{RbConfig.ruby.gsub("'") { "'\\''" }}'"
    <<~SHELL.chomp
      #!/bin/sh
      _=_\\
      =begin
      #{is_beside_ruby ? 'this=$(command -p readlink -f "$0"); ruby=${this%/*}/ruby' : "ruby=#{quoted}"}
      exec "$ruby" -x "$0" "$@"
      =end
      #!ruby#{line.delete_prefix(start)}
    SHELL
  end

  private

  # RubyGems then looks past those lines when it checks whose command a file is.
  def load_relative_enabled? = true

  def bash_prolog_script = ""
end

Gem::Installer.prepend(Gem::TanchoCommands)

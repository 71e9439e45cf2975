Primitive.define_builtins("headers")

module Tancho
  # The headers for C extensions, which the executable carries.
  module Headers
    # Writes them into `folder`, and returns that.
    def self.write(folder)
      age = File.mtime("/proc/self/exe")
      Primitive::Extensions.header_files.each do |name, text|
        path = File.join(folder, name)
        Primitive::Extensions.make_folder(File.dirname(path))
        # Another process may be compiling against the same folder.
        File.write("#{path}.#{$$}", text)
        # They are as old as the executable, so writing them again makes nothing out of date.
        File.utime(age, age, "#{path}.#{$$}")
        File.rename("#{path}.#{$$}", path)
      end
      folder
    end
  end
end

module Primitive::Extensions
  def self.make_folder(path)
    return if File.directory?(path)
    make_folder(File.dirname(path))
    Dir.mkdir(path)
  rescue Errno::EEXIST
    raise unless File.directory?(path)
  end

  # `ruby/ruby.h` comes last: whoever finds it finds the others.
  def self.header_files
    files = headers.to_h
    %w[assert backward intern missing subst vm].each { |name| files["ruby/#{name}.h"] = %(#include "ruby.h"\n) }
    %w[oniguruma regex].each { |name| files["ruby/#{name}.h"] = %(#include "re.h"\n) }
    files["exports.s"] = export_list(files.values.join)
    files.sort_by { |name, _| name == "ruby/ruby.h" ? 1 : 0 }
  end

  # mkmf links its probes with this, so `have_func` finds just what the executable exports.
  def self.export_list(declarations)
    mentioned = Primitive.keeping_last_match { declarations.scan(/\b(?:rb|ruby)_\w+/) }
    names = mentioned.uniq.select { |name| exports?(name) }
    ".text\n#{names.map { |name| ".weak #{name}\n#{name}:\n" }.join}nop\n.section .note.GNU-stack,\"\",%progbits\n"
  end

  # Whether RbConfig's `rubyhdrdir` is filled, or could be.
  def self.cache_headers
    folder = RbConfig::CONFIG["rubyhdrdir"]
    File.exist?("#{folder}/ruby/ruby.h") || Tancho::Headers.write(folder)
  rescue SystemCallError
    false
  end

  # For a user without a cache, the headers go beside what is being built.
  def self.provide_headers
    return if cache_headers
    settings = header_settings(Tancho::Headers.write(File.expand_path(".tancho-include")))
    [RbConfig::CONFIG, RbConfig::MAKEFILE_CONFIG].each { |config| config.merge!(settings.transform_values(&:dup)) }
  end
end

# Compiles an extension with the C compiler alone: it needs no mkmf, and so no standard library.
FOLDER = "#{ENV.fetch("TMPDIR", "/tmp")}/tancho-extension-#{$$}"
Dir.mkdir(FOLDER)
owner = $$
at_exit { system("rm", "-rf", FOLDER) if $$ == owner }

def header_flags
  return RbConfig::CONFIG.values_at("rubyhdrdir", "rubyarchhdrdir").map { "-I#{it}" } if RUBY_ENGINE == "ruby"
  require "tancho/headers"
  ["-I#{Tancho::Headers.write("#{FOLDER}/include")}"]
end

def compile(name, source = "#{__dir__}/sources/#{name}.c", flags: header_flags)
  library = "#{FOLDER}/#{name}.so"
  system(ENV.fetch("CC", "cc"), "-shared", "-fPIC", "-O1", "-Wall", "-Werror", *flags, "-o", library, source, exception: true)
  library
end

def failure
  yield
  puts "no exception"
rescue Exception => error
  puts "#{error.class}: #{error.message}"
end

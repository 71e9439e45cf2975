require "rbconfig"

[
  'def File.read(*) = "stubbed"',
  'IO.singleton_class.remove_method(:read); def IO.read(*) = "stubbed"',
  'File.singleton_class.prepend(double = Module.new); double.define_method(:read) { |*| "stubbed" }'
].each do |stub|
  system(RbConfig.ruby, "-e", stub, "-e", 'p [Gem::Version.new("1.2").bump, File.read("a"), require("ostruct")]')
end

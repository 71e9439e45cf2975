# The standard library's file reads RubyVM.
require "coverage.so"

module Coverage
  def self.line_stub(file)
    path = File.path(file)
    Primitive::Counters.line_stub(File.binread(path), path)
  end
end

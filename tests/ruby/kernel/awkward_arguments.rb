require "date"
require "pathname"
require "stringio"
require "strscan"
require "zlib"

def show
  p yield
rescue Exception => error
  puts "#{error.class}: #{error.message}"
end

seconds = Object.new.tap { it.define_singleton_method(:to_f) { 0.0 } }
show { Thread::Queue.new.pop(timeout: seconds) }
show { Regexp.new("a", timeout: "1") }
show { Date.new(2000, 1, 1, true) }

show { [].tap { |all| -0.0.step(1.0, 0.5) { all << it } } }
show { (-0.0..1.0).step(0.5).to_a }
show { (0.0...1.0).step(0.5).to_a }
show { (1r / 2).step { break it } }
show { 1.0.step(2.0, Float::INFINITY).to_a }
show { ["1e999999999999", "1.5/3i", "1e2+0.5i"].map(&:to_c) }

show { Enumerator.product([1], [2]).respond_to?(:next) }
show { Fiber.new {}.tap(&:resume).raise }
show { Thread::Backtrace::Location.new }
show { Module.new.send(:ruby2_keywords) }
show { Struct.new(:a).instance_method(:a=).parameters }
show { binding.implicit_parameter_defined?(:A) rescue NameError }

show { (+"a").scrub!("?") { "!" } }
show { /(a)/.match("a")["b\nc"] }
show { "abc".unpack("é") }
show { [1].pack("y\n") }
show { StringScanner.new("a", anchor: true) }
show { Pathname("a").readlink("b") }
show { File.realdirpath("") == Dir.pwd }

show do
  writer = Zlib::GzipWriter.new(StringIO.new)
  writer.orig_name = "é\0x"
  writer.comment = "a".encode("UTF-16LE")
  [writer.orig_name, writer.comment.b].tap { writer.close }
end

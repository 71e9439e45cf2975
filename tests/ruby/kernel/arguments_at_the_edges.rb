require "stringio"
require "zlib"

def try
  p yield
rescue => error
  puts "#{error.class}: #{error.message.sub(/0x\h+/, "")}"
end

try { Class.new(StandardError) { def initialize(code, text) = super }.new(1, "two") }
try { [Complex(0, -3).abs, Complex(1r / 2, 0).abs, Complex(0.0, 3).abs, 0i**Complex(1, -2)] }
try { Math.sqrt(-1) }
try { Integer.sqrt(-1) }
[1e19, -1.23456789012345e25, 1 / 0.0].each { |float| try { [].at(float) } }
try { Time.at(0).utc.xmlschema.encoding }
try { "a\n".lines(chmop: true) }
[[:a], [:turkic, :a], [:ascii, :fold], %i[turkic lithuanian]].each { |options| try { "i".upcase(*options) } }
try { binding.local_variable_get(:@a) }
try { Module.new.send(:remove_const, "a") }
try { 2.5.singleton_method(:a) }
try { $stdout.printf }
try { Zlib::GzipReader.new(StringIO.new(Zlib.gzip("a\nb"))).readlines { raise } }
try { Enumerator.new { raise "walked" }.then { [it.min(0), it.max_by(-1) { }] } }
try { [1].chain([2]).each.class }
try { Pathname("absent").chmod(0o600, "other") }
try { Class.new(Pathname) { def names = [] }.new("/a/../b").cleanpath.to_s }
try { 1.instance_exec }
try { Module.new.module_exec }
try { Fiber.blocking }
try { $stdout.advise("normal") }
try { File.extname("a".encode("UTF-16LE")) }
try { 1.method(:+).to_proc.binding.then { [it.receiver, it.local_variables, it.eval("self + 1")] } }
["%1$%", "%1$-%", "%<a>%", "%.%", "%3%"].each { |template| try { format(template, { a: 1 }) } }

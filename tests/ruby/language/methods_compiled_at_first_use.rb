# Evaluated and required code keeps the text of its methods until they are looked up.
class Lazy; end
Lazy.class_eval(<<~'RUBY', "lazy.rb", 10)
  # frozen_string_literal: true
  SECRET = 1
  def initialize = @first = @second = 0
  def where = [__FILE__, __LINE__, __method__, SECRET, "text".frozen?, "é".encoding]
  def heredoc = <<~TEXT
    outside
  TEXT
  def inner; <<~A + <<~B; end
    one
  A
    two
  B
  p(<<~BEFORE, def split
    not code
  BEFORE
    :split
  end)
  private def hidden(a, b = 2, *c, d:, **e, &f) = raise("from #{a}")
  def self.nested = def made = :made
  def asked = __callee__
  alias called asked
  def rescued = Integer("x") rescue :rescued
  local = 5
  def unseen = defined?(local)
RUBY
lazy = Lazy.new
p lazy.where, lazy.heredoc, lazy.inner, lazy.split, lazy.called, lazy.rescued, lazy.unseen
p Lazy.instance_method(:hidden).then { [it.parameters, it.source_location.first(2)] }, lazy.respond_to?(:hidden)
p((lazy.send(:hidden, 1, d: 2) rescue $!.backtrace.first))
p Lazy.nested, lazy.made

Shared = Module.new
Shared.module_eval("module_function; def twice(n) = n * 2; public; def other = :other".encode("US-ASCII"))
p Shared.twice(2), Class.new { include Shared.dup }.new.other

begin
  Lazy.class_eval('def broken = /(?<a>x)\g<b>/')
rescue SyntaxError
  p Lazy.method_defined?(:broken)
end

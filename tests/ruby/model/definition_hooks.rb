class Base
  def self.inherited(subclass) = puts("inherited #{subclass.name.inspect}")
  def self.const_added(name) = puts("const_added #{name}")
  def self.method_added(name) = puts("method_added #{name}")
  def self.method_removed(name) = puts("method_removed #{name}")
  def self.singleton_method_added(name) = puts("singleton_method_added #{name}")

  class Inner < Base; end
  def run; end
  alias go run
  attr_accessor :size
  remove_method :go
  def self.build; end
end
Class.new(Base)

class Base; end
class Derived < Base; end

opened = class << Derived; self; end
class << Base
  def self.kind = :meta
end
p opened.kind

object = Object.new
object.singleton_class.define_singleton_method(:depth) { 2 }
p object.clone.singleton_class.depth

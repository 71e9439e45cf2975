type = Class.new do
  class << self
    alias_method :old_new, :new
    alias_method :new, :old_new
  end
end
p type.method(:new) == Class.instance_method(:new).bind(type), type.method(:new) == type.method(:allocate)
p Kernel.method(:puts) == Kernel.instance_method(:puts).bind(Kernel)

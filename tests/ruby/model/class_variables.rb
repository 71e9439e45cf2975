class Parent; end

class Child < Parent
  @@count = 1
  def self.count = @@count
end

p Child.count, Child.class_variables, Parent.class_variable_defined?(:@@count)
Parent.class_variable_set(:@@count, 2)
begin
  Child.count
rescue RuntimeError => error
  puts error.message
end

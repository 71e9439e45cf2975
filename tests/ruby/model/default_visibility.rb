class Account
  private

  attr_reader :pin
  define_method(:hidden) {}
  def self.add_later = define_method(:later) {}
  class_eval { def in_block; end }
  def outer = def nested; end
end
Account.add_later
Account.new.send(:outer)
p Account.private_instance_methods(false).sort, Account.public_instance_methods(false).sort

module Tools
  module_function

  def twice(number) = number * 2
end
p Tools.twice(4), Tools.private_instance_methods

# For an error in a template, Rails asks whether RubyVM's syntax trees can find a node, and has its own way on if not.
# It does not ask whether there is a RubyVM. This answers no, to that class's code alone, and replaces no method.
class ActionDispatch::ExceptionWrapper
  module RubyVM
    module AbstractSyntaxTree; end
  end
  private_constant :RubyVM
end

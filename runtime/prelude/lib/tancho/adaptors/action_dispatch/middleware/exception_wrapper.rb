# Rails asks RubyVM's syntax trees what they can do, before it shows the page for an error in a template. They can do
# nothing here. Only this class sees the constant.
class ActionDispatch::ExceptionWrapper
  module RubyVM
    module AbstractSyntaxTree; end
  end
end

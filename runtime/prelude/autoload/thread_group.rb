# defines: ThreadGroup
class ThreadGroup
  def list = Thread.list.select { |thread| thread.group.equal?(self) }
  def enclosed? = @__enclosed ? true : false

  def enclose
    @__enclosed = true
    self
  end

  def add(thread)
    raise TypeError, "wrong argument type #{Primitive.type_name(thread)} (expected VM/thread)" unless Thread === thread
    { to: self, from: thread.group }.each do |direction, group|
      raise ThreadError, "can't move #{direction} the frozen thread group" if group && group.frozen?
      raise ThreadError, "can't move #{direction} the enclosed thread group" if group&.enclosed?
    end
    Primitive.set_hidden(thread, :"%group", self)
    self
  end

  Default = new
end

# defines: Process::Waiter

class Process::Waiter < Thread
  singleton_class.undef_method(:new)

  def pid = self[:pid]
end

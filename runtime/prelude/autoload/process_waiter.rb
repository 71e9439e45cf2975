# defines: Process::Waiter
# not yet closed

class Process::Waiter < Thread
  singleton_class.undef_method(:new)

  def pid = self[:pid]
end
